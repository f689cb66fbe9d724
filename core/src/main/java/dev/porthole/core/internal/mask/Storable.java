package dev.porthole.core.internal.mask;

import java.util.List;
import java.util.Locale;

/** What a column's type can store, which rules kinds of data out: a boolean named {@code email} holds no address. */
enum Storable {
    /** Flags, choices, measures and amounts. */
    NOTHING,
    MOMENT,
    SMALL_NUMBER,
    NUMBER,
    UUID,
    ANYTHING;

    /** Reads a type as any engine spells it. One that it does not know may store anything. */
    static Storable of(String type) {
        String text = type.strip().toLowerCase(Locale.ROOT);
        int end = 0;
        while (end < text.length() && (Character.isLetterOrDigit(text.charAt(end)) || text.charAt(end) == '_')) {
            end++;
        }
        return switch (text.substring(0, end)) {
            case "bool",
                    "boolean",
                    "bit",
                    "tinyint",
                    "enum",
                    "set",
                    "interval",
                    "money",
                    "smallmoney",
                    "rowversion",
                    "inet",
                    "cidr",
                    "macaddr" -> NOTHING;
            case "date",
                    "time",
                    "timetz",
                    "timestamp",
                    "timestamptz",
                    "datetime",
                    "datetime2",
                    "smalldatetime",
                    "datetimeoffset",
                    "year" -> MOMENT;
            case "smallint", "int2" -> SMALL_NUMBER;
            // A spreadsheet import stores phone and card numbers as floats.
            case "int", "integer", "mediumint", "bigint", "int4", "int8", "float", "float8", "double", "real" -> NUMBER;
            case "decimal", "numeric" ->
                text.contains(",") && !text.replace(" ", "").contains(",0)") ? NOTHING : NUMBER;
            case "uuid", "uniqueidentifier" -> UUID;
            default -> text.endsWith("(1)") ? NOTHING : ANYTHING;
        };
    }

    boolean admits(Vocabulary.Term term) {
        Kind kind = term.kind();
        String word = term.words().get(0);
        return switch (this) {
            case NOTHING -> false;
            case MOMENT -> kind == Kind.BIRTHDATE;
            case SMALL_NUMBER ->
                kind == Kind.BIRTHDATE || isShortCode(word) || term.words().contains("code");
            case NUMBER ->
                switch (kind) {
                    case EMAIL, NAME, CITY -> false;
                    case PHONE, SSN, CARD, BANK, BIRTHDATE -> true;
                    // A numeric tax_id points at a tax rate, and sin and tin are a sine and a metal.
                    case NATIONAL_ID ->
                        !(term.words().equals(List.of("tax", "id")) || word.equals("sin") || word.equals("tin"));
                    case PASSWORD, SECRET, ADDRESS ->
                        word.equals("password")
                                || isShortCode(word)
                                || term.words().contains("code");
                };
            case UUID -> kind == Kind.SECRET || kind == Kind.PASSWORD;
            case ANYTHING -> true;
        };
    }

    private static boolean isShortCode(String word) {
        return switch (word) {
            case "pin", "passcode", "otp", "cvv", "cvc", "zip" -> true;
            default -> false;
        };
    }
}
