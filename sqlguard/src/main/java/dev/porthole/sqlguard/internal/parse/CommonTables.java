package dev.porthole.sqlguard.internal.parse;

import dev.porthole.sqlguard.internal.sql.Grammar;
import dev.porthole.sqlguard.internal.sql.Grammar.Folding;
import dev.porthole.sqlguard.internal.sql.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The names of one {@code WITH} clause, and which of them are in scope as its queries are read in turn. */
final class CommonTables {
    private final Grammar grammar;
    private final List<Name> names;
    private final boolean recursive;
    private final int firstId;
    private int current;

    CommonTables(Grammar grammar, List<Name> names, boolean recursive, int firstId) {
        this.grammar = grammar;
        this.names = names;
        this.recursive = recursive;
        this.firstId = firstId;
    }

    int currentId() {
        return firstId + current;
    }

    void next() {
        current++;
    }

    /** The one in scope that has this name, or may have it where that is up to the server. */
    Optional<Source.Common> find(Name name) {
        boolean certain = grammar.folding() != Folding.UP_TO_THE_SERVER;
        List<Source.Common> found = new ArrayList<>();
        for (int index = 0; index < names.size(); index++) {
            if ((certain ? names.get(index).is(name) : names.get(index).mayBe(name)) && isInScope(index)) {
                found.add(new Source.Common(firstId + index, names.get(index)));
            }
        }
        if (found.size() > 1) {
            throw new Untraceable("more than one WITH query may be '" + name + "'");
        }
        return found.stream().findFirst();
    }

    private boolean isInScope(int index) {
        if (index < current) {
            return true;
        }
        return switch (grammar.withScope()) {
            case ALL -> true;
            case ALL_IF_RECURSIVE -> recursive;
            case ITSELF -> index == current;
            case ITSELF_IF_RECURSIVE -> {
                if (recursive && index > current) {
                    // MariaDB takes it for the later query, and MySQL for a table.
                    throw new Untraceable("'" + names.get(index) + "' is used before WITH defines it");
                }
                yield recursive;
            }
        };
    }
}
