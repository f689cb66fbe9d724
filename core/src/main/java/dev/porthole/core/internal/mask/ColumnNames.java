package dev.porthole.core.internal.mask;

import dev.porthole.core.internal.mask.Vocabulary.Term;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Tells from its name and type what a column holds. An English name ends in what it is, so {@code billing_email} is an
 * email, {@code email_status} is a status, and {@code email_reset_token} is a token.
 */
public final class ColumnNames {
    private static final int LONGEST_KEY = 128;
    private static final int MOST_REMEMBERED = 20_000;
    private static final Map<List<String>, Optional<Kind>> REMEMBERED = new ConcurrentHashMap<>();

    private ColumnNames() {}

    /**
     * What a key of JSON, XML, YAML or {@code key=value} text holds.
     *
     * @param keys outermost first, without array indexes
     */
    public static @Nullable Kind kindOfPath(List<String> keys) {
        Kind kind = null;
        String parent = "";
        for (String whole : keys) {
            String key = whole.substring(Math.max(0, whole.length() - LONGEST_KEY));
            Kind own = kindOf(parent, key, "");
            if (own != null || kind == null || Vocabulary.FACTS.contains(key.toLowerCase(Locale.ROOT))) {
                kind = own;
            }
            parent = key;
        }
        return kind;
    }

    /** Whether a column holds a PIN, a CVV or a one-time code, which has so few values that it could be guessed. */
    public static boolean isShortCode(String column) {
        return !Collections.disjoint(Words.of(column), List.of("pin", "passcode", "otp", "cvv", "cvc"));
    }

    /** What a column that is not masked by default might hold, for an owner to review. */
    public static @Nullable Kind doubtOf(String table, String column, String type) {
        Kind kind = kindOf(table, column, type);
        return kind == null || kind.isMaskedByDefault() ? null : kind;
    }

    /** What a column holds, whether or not that kind is masked by default. */
    public static @Nullable Kind kindOf(String table, String column, String type) {
        List<String> key = List.of(table, column, type);
        Optional<Kind> kind = REMEMBERED.get(key);
        if (kind == null) {
            if (REMEMBERED.size() >= MOST_REMEMBERED) {
                REMEMBERED.clear();
            }
            kind = Optional.ofNullable(read(Words.of(table), Words.of(column), type));
            REMEMBERED.put(key, kind);
        }
        return kind.orElse(null);
    }

    private static @Nullable Kind read(List<String> table, List<String> column, String type) {
        Storable storable = Storable.of(type);
        if (column.isEmpty() || (column.size() > 1 && isQuestionOrCount(column.get(0), storable))) {
            return null;
        }
        Kind kind = named(column, storable, true);
        if (kind == Kind.BANK && column.get(0).equals("account") && isLedger(table)) {
            return null;
        }
        if ((kind == null || kind == Kind.ADDRESS) && Vocabulary.VAGUE.containsAll(column)) {
            kind = inTable(table, column, storable);
        }
        if (kind == null && storable == Storable.ANYTHING) {
            kind = ofText(table, column, type);
        }
        return kind == null ? named(column, storable, false) : kind;
    }

    private static boolean isQuestionOrCount(String firstWord, Storable storable) {
        return switch (firstWord) {
            case "number", "count", "total", "n", "id", "fk" -> storable != Storable.ANYTHING;
            // Text in send_to_email or notify_phone is where to send.
            case "send", "notify", "receive", "no" -> storable != Storable.ANYTHING;
            default -> Vocabulary.QUESTIONS.contains(firstWord);
        };
    }

    private static boolean isLedger(List<String> table) {
        return table.contains("ledger") || table.contains("gl") || table.contains("chart");
    }

    private static @Nullable Kind inTable(List<String> table, List<String> column, Storable storable) {
        if (column.equals(List.of("hash")) && isOfPeople(table)) {
            return storable == Storable.ANYTHING ? Kind.PASSWORD : null;
        }
        List<String> words = new ArrayList<>(table);
        words.addAll(column);
        // The key of a token or a secret is the thing itself; elsewhere it is what rows are joined by.
        if (column.equals(List.of("key")) && named(table, storable, true) == Kind.SECRET) {
            return Kind.SECRET;
        }
        Kind withTable = named(words.subList(0, table.size()), storable, true);
        return column.equals(List.of("address")) && withTable == Kind.EMAIL ? withTable : named(words, storable, true);
    }

    private static @Nullable Kind ofText(List<String> table, List<String> column, String type) {
        if (column.equals(List.of("cell")) && isOfPeople(table)) {
            return Kind.PHONE;
        }
        if (last(column).equals("name")) {
            List<String> whose = column.subList(0, column.size() - 1);
            boolean ofTable = whose.isEmpty() || whose.equals(List.of("display"));
            if (ofTable ? isOfPeople(table) : isOfPeople(whose) && !last(whose).equals("user")) {
                return Kind.NAME;
            }
        }
        // A domain or an alias type, such as Phone, says what a column holds.
        return type.indexOf('(') < 0 ? named(Words.of(type), Storable.ANYTHING, true) : null;
    }

    private static boolean isOfPeople(List<String> words) {
        return !words.isEmpty() && Vocabulary.PEOPLE.contains(last(words));
    }

    /** The kind of the last term that the rest of the name does not overrule. */
    private static @Nullable Kind named(List<String> words, Storable storable, boolean maskedByDefault) {
        for (int end = words.size(); end > 0; end--) {
            for (Term term : Vocabulary.TERMS) {
                int start = end - term.words().size();
                if (start >= 0
                        && term.kind().isMaskedByDefault() == maskedByDefault
                        && term.words().equals(words.subList(start, end))
                        && storable.admits(term)
                        && stands(term, words.subList(0, start), words.subList(end, words.size()))) {
                    return term.kind();
                }
            }
        }
        return null;
    }

    private static boolean stands(Term term, List<String> before, List<String> after) {
        boolean hasOtherSenses = !term.certain() || term.kind() == Kind.ADDRESS || term.kind() == Kind.BANK;
        if (hasOtherSenses && !before.isEmpty() && Vocabulary.OTHER_SENSES.contains(last(before))) {
            return false;
        }
        if (term.kind() == Kind.ADDRESS
                && (before.contains("token") || before.contains("email") || after.contains("city"))) {
            return false;
        }
        if (!term.certain()) {
            // A token's address is a place on a blockchain.
            return Vocabulary.FORMS.containsAll(after) && !(term.kind() == Kind.SECRET && after.contains("address"));
        }
        // email_confirmation_at is a moment, where phone_at_work is a phone.
        if (!after.isEmpty() && (last(after).equals("at") || last(after).equals("on"))) {
            return false;
        }
        // A password_key is the password, where an email_key is what rows are joined by.
        return Collections.disjoint(after, Vocabulary.FACTS)
                || (term.kind() == Kind.PASSWORD && after.equals(List.of("key")));
    }

    private static String last(List<String> words) {
        return words.get(words.size() - 1);
    }
}
