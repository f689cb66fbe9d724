package dev.porthole.sqlguard.internal.engine.sqlite;

import dev.porthole.sqlguard.internal.jdbc.Jdbc;
import dev.porthole.sqlguard.internal.lineage.Operation;
import dev.porthole.sqlguard.internal.lineage.Operations;
import dev.porthole.sqlguard.internal.lineage.Semantics;
import dev.porthole.sqlguard.internal.lineage.ValueType;
import java.util.OptionalInt;
import java.util.Set;

/** SQLite converts a text to a number only if all of it is one, and a type's size means nothing to it. */
final class SqliteSemantics implements Semantics {
    private static final Operations OPERATIONS = new Operations()
            .with(Operation.LENGTH, "length")
            .with(Operation.BYTE_LENGTH, "octet_length")
            .with(Operation.SUBSTRING, "substr")
            .with(Operation.INSTR, "instr")
            .with(Operation.DIGEST, "hex")
            .with(Operation.COALESCE, "ifnull")
            .with(Operation.IF, "iif if")
            .with(Operation.JSON_PATH, "json_extract")
            .with(Operation.JSON_MEASURE, "json_type json_array_length json_valid")
            .with(Operation.MEMBERS, "json_each")
            .with(Operation.COLLECT, "group_concat string_agg json_group_array");
    private static final Set<String> TEXTS = Set.of("text", "varchar", "nvarchar", "char", "nchar");

    @Override
    public Operations operations() {
        return OPERATIONS;
    }

    @Override
    public boolean concatenates(String operator) {
        return operator.equals("||");
    }

    @Override
    public OptionalInt lengthOfText(String type) {
        // A type is a number if INT stands anywhere in it.
        boolean text = TEXTS.contains(ValueType.firstWord(type)) && !type.contains("int");
        return text ? OptionalInt.of(Integer.MAX_VALUE) : OptionalInt.empty();
    }

    @Override
    public boolean isDocument(String type) {
        return false;
    }

    @Override
    public boolean convertsToCompare() {
        return false;
    }

    @Override
    public boolean convertsToCombine() {
        return false;
    }

    @Override
    public boolean cutsRecursiveRows() {
        return false;
    }

    @Override
    public boolean picksRowOfExtreme() {
        return true;
    }

    @Override
    public String literal(String text) {
        return Jdbc.quote('\'', text, '\'');
    }

    @Override
    public String mailDomainOf(String column) {
        return "substr(%1$s, instr(%1$s, '@') + 1)".formatted(column);
    }

    @Override
    public String startOf(String column, int characters) {
        return "substr(" + column + ", 1, " + characters + ")";
    }

    @Override
    public String privilegeToReadViews() {
        return "read access to the file";
    }
}
