package dev.porthole.sqlguard.internal.parse;

import dev.porthole.sqlguard.internal.sql.Name;
import dev.porthole.sqlguard.internal.sql.QualifiedName;
import java.util.Set;

/**
 * A statement as it was understood.
 *
 * @param tables what it reads, at any depth, apart from its common table expressions
 * @param doubtfulTables names that mean a common table expression only if the server overlooks their case
 * @param functions the functions that it calls for a value
 * @param tableFunctions the functions that it reads rows from
 * @param members the last part of each qualified column, which in PostgreSQL may be a function of the row
 * @param types the types that it casts to
 * @param syntaxWords the {@link Name#key()} of each word that was taken for syntax and not for a name
 */
public record ParsedQuery(
        Query query,
        Set<QualifiedName> tables,
        Set<QualifiedName> doubtfulTables,
        Set<QualifiedName> functions,
        Set<QualifiedName> tableFunctions,
        Set<QualifiedName> members,
        Set<QualifiedName> types,
        Set<String> syntaxWords) {}
