package dev.porthole.sqlguard.internal.parse;

import dev.porthole.sqlguard.internal.sql.Name;
import dev.porthole.sqlguard.internal.sql.QualifiedName;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Turns the stand-ins of a copy back into names, and keeps count of those that the parser's tree has accounted for. */
final class StandIns {
    private final ParserCopy copy;
    private final BitSet seen = new BitSet();

    StandIns(ParserCopy copy) {
        this.copy = copy;
    }

    Name name(@Nullable String standIn) {
        if (standIn == null || standIn.isEmpty()) {
            return Name.quoted(copy.engine(), "");
        }
        if (standIn.length() < 2 || standIn.charAt(0) != 'n' || !Character.isDigit(standIn.charAt(1))) {
            throw new Untraceable("the parser took syntax for a name");
        }
        int index = Integer.parseInt(standIn, 1, standIn.length(), 10);
        seen.set(index);
        String name = copy.names().get(index);
        return name.startsWith("\"")
                ? Name.quoted(copy.engine(), name.substring(1))
                : Name.unquoted(copy.engine(), name);
    }

    QualifiedName qualified(String dotted) {
        return new QualifiedName(
                Arrays.stream(dotted.split("\\.", -1)).map(this::name).toList());
    }

    /** Whatever the parser drops, or puts where it is not looked for, ends here. */
    void requireAllSeen() {
        if (seen.nextClearBit(0) < copy.names().size()) {
            throw new Untraceable("the parser did not account for '" + name("n" + seen.nextClearBit(0)) + "'");
        }
    }
}
