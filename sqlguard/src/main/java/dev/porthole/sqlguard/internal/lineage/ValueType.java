package dev.porthole.sqlguard.internal.lineage;

import dev.porthole.sqlguard.internal.sql.WordList;
import java.util.Locale;

/** The little that the rules need to know of a type: whether an engine would have to convert a value to compare it. */
public enum ValueType {
    TEXT,
    NUMBER,
    BINARY,
    /** Anything else, or not known. */
    OTHER;

    private static final WordList TEXTS = new WordList("""
            char character varchar nchar nvarchar national varying native bpchar citext sysname string clob text ntext
            tinytext mediumtext longtext""");
    private static final WordList NUMBERS = new WordList("""
            int integer tinyint smallint mediumint bigint int2 int4 int8 unsigned dec decimal numeric float* double real""");
    private static final WordList BINARIES =
            new WordList("binary varbinary bytea image blob tinyblob mediumblob longblob");

    /** Reads a type as any engine spells it. */
    public static ValueType of(String type) {
        String word = type.endsWith("]") ? "" : firstWord(type);
        return TEXTS.has(word) ? TEXT : NUMBERS.has(word) ? NUMBER : BINARIES.has(word) ? BINARY : OTHER;
    }

    /** A type's name without its size, such as {@code varchar}, in lower case. */
    public static String firstWord(String type) {
        int end = 0;
        while (end < type.length() && (Character.isLetterOrDigit(type.charAt(end)) || type.charAt(end) == '_')) {
            end++;
        }
        return type.substring(0, end).toLowerCase(Locale.ROOT);
    }
}
