package dev.porthole.sqlguard.internal.script;

import dev.porthole.sqlguard.internal.sql.Grammar;

/**
 * How an engine's writes say where their values go.
 *
 * @param indirectTargets whether the table that is written to can be named by an alias or a {@code WITH} query
 * @param assignmentOperators whether it has {@code SET a += 1} and {@code SELECT @a = 1}
 * @param valueIsName whether {@code VALUE} is only a name, and never stands for {@code VALUES}
 * @param duplicateKeyValues whether it has {@code ON DUPLICATE KEY UPDATE}, which can use {@code VALUES(a)} and the
 *     tables of the insert's query
 */
public record WriteSyntax(
        Grammar grammar,
        Returning returning,
        boolean indirectTargets,
        boolean assignmentOperators,
        boolean valueIsName,
        boolean duplicateKeyValues) {
    /** How a write returns rows, and which tables it can take them from. */
    public enum Returning {
        /** {@code RETURNING}, from the target under its own name. */
        TARGET,
        /** {@code RETURNING}, from all of the statement's tables. */
        ALL_TABLES,
        /** The same, and from the rows {@code OLD} and {@code NEW}. */
        ALL_TABLES_OLD_AND_NEW,
        /** {@code OUTPUT}, from {@code inserted}, {@code deleted} and the sources. */
        OUTPUT
    }
}
