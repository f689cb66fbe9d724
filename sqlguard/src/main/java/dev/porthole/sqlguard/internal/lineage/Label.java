package dev.porthole.sqlguard.internal.lineage;

import static java.util.stream.Collectors.toSet;

import dev.porthole.core.mask.ColumnNames;
import dev.porthole.core.mask.Kind;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a sensitive value is, for the rules and for messages.
 *
 * @param column the name of a column behind it
 * @param kind such as {@code email}; empty if it is not one kind
 * @param guessable whether it is a password or a short code, which may not be compared with any value
 * @param reason why it is sensitive, as a phrase
 * @param advice a sentence for a caller who could not tell from the column's name why it is masked; or empty
 */
public record Label(String column, String kind, boolean guessable, String reason, String advice) {
    public static final Label NONE = unknown("", "");

    /** Their values are digits, among which all else is punctuation. */
    private static final Set<String> NUMBERS = Stream.of(Kind.PHONE, Kind.SSN, Kind.NATIONAL_ID, Kind.CARD, Kind.BANK)
            .map(Kind::label)
            .collect(toSet());

    /** Of a column or a key that holds one kind of value. It is read together with its table, or the key above it. */
    static Label of(String parent, String column, String kind, String reason) {
        boolean guessable = kind.equals(Kind.PASSWORD.label()) || ColumnNames.isShortCode(parent, column);
        return new Label(column, kind, guessable, reason, "");
    }

    static Label unknown(String column, String reason) {
        return new Label(column, "", false, reason, "");
    }

    boolean is(Kind candidate) {
        return kind.equals(candidate.label());
    }

    boolean isNumber() {
        return NUMBERS.contains(kind);
    }

    Label named(String other) {
        return new Label(other, kind, guessable, reason, advice);
    }

    Label withAdvice(String sentence) {
        return new Label(column, kind, guessable, reason, sentence);
    }

    /** Of a value that is either this or the other. */
    Label or(Label other) {
        return new Label(column, kind.equals(other.kind) ? kind : "", guessable || other.guessable, reason, advice);
    }
}
