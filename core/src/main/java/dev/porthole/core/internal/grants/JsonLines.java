package dev.porthole.core.internal.grants;

import dev.porthole.core.answer.Json;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes the rows of one result as JSON objects, each on its own line. */
final class JsonLines {
    /** What stands before each value: a comma or the brace, and the key. */
    private final String[] keys;

    /** A JSON reader keeps one value for each key, so a repeated name gets a number, with a note. */
    JsonLines(List<String> names, Consumer<String> notes) {
        Set<String> taken = new HashSet<>(names);
        Set<String> seen = new HashSet<>();
        keys = new String[names.size()];
        for (int column = 0; column < keys.length; column++) {
            String name = names.get(column);
            String key = name;
            if (!seen.add(name)) {
                for (int number = 2; !taken.add(key); number++) {
                    key = name + "_" + number;
                }
                notes.accept("Column " + (column + 1) + " repeats a name, so its key is " + key + ".");
            }
            keys[column] = (column == 0 ? "{" : ",") + Json.write(key) + ":";
        }
    }

    void appendRow(StringBuilder out, @Nullable Object[] row) {
        for (int column = 0; column < row.length; column++) {
            Json.append(out.append(keys[column]), row[column]);
        }
        out.append(row.length == 0 ? "{}\n" : "}\n");
    }
}
