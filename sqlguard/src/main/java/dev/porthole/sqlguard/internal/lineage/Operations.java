package dev.porthole.sqlguard.internal.lineage;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An engine's built-in functions, by the {@link Operation} that each is. It is filled once, and then only read. */
public final class Operations {
    private final Map<String, Operation> byName = new HashMap<>();

    /** Starts with the names that mean the same wherever they exist. */
    public Operations() {
        with(Operation.CHANGE_CASE, "lower upper");
        with(Operation.TRIM, "trim ltrim rtrim");
        with(Operation.REPLACE, "replace");
        with(Operation.SUBSTRING, "substring");
        with(Operation.CONCAT, "concat concat_ws");
        with(Operation.COALESCE, "coalesce");
        with(Operation.NULLIF, "nullif");
        with(Operation.COUNT, "count");
        with(Operation.EXTREME, "min max");
        with(Operation.PICK, "lag lead first_value last_value nth_value");
    }

    /** Adds names in lower case, set apart by spaces. */
    public Operations with(Operation operation, String names) {
        for (String name : names.split(" ", -1)) {
            byName.put(name, operation);
        }
        return this;
    }

    @Nullable
    Operation of(String name) {
        return byName.get(name.toLowerCase(Locale.ROOT));
    }
}
