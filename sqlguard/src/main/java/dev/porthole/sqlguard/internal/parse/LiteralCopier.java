package dev.porthole.sqlguard.internal.parse;

import dev.porthole.core.Engine;
import dev.porthole.sqlguard.internal.sql.Token;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Copies a literal or a bound parameter as its kind alone, and sets its value aside. */
final class LiteralCopier {

    private static final Set<String> MYSQL_LITERAL_TYPES = Set.of("DATE", "TIME", "TIMESTAMP");
    private static final int MAX_ORDINAL_DIGITS = 4;

    private final Copier copier;
    private boolean keepsOrdinals;

    LiteralCopier(Copier copier) {
        this.copier = copier;
    }

    boolean keepsOrdinals() {
        return keepsOrdinals;
    }

    /** Sets whether a number could be the position of an output column, and returns the former setting. */
    boolean keepOrdinals(boolean keep) {
        boolean former = keepsOrdinals;
        keepsOrdinals = keep;
        return former;
    }

    /** Copies one if it comes next. */
    boolean literal() {
        boolean interval = copier.peek(0).is("INTERVAL");
        String type = passTypeOfLiteral();
        boolean negative = copier.at("-");
        if ((negative || copier.at("+")) && copier.peek(1).kind() == Token.Kind.NUMBER) {
            copier.pass();
        }
        Token token = copier.peek(0);
        if (token.kind() == Token.Kind.STRING && !copier.peek(1).isSymbol(".")) {
            string();
            while (interval
                    && (Keywords.isTimeUnit(copier.peek(0)) || copier.peek(0).is("TO"))) {
                copier.pass();
                copier.omitGroup();
            }
            if (!type.isEmpty()) {
                copier.cast(type);
            }
            return true;
        }
        if (token.kind() == Token.Kind.NUMBER) {
            int ordinal = keepsOrdinals && isOrdinal(token.value()) ? Integer.parseInt(token.value()) : 0;
            write(CopyText.NUMBER, ordinal, (negative ? "-" : "") + token.value(), true);
        } else if (token.isSymbol("?")) {
            bound(copier.parameter());
        } else if (token.is("NULL")) {
            copier.write("NULL");
        } else if ((token.is("TRUE") || token.is("FALSE")) && !copier.on(Engine.SQLSERVER)) {
            write(CopyText.NUMBER, 0, token.value(), true);
        } else {
            return false;
        }
        copier.pass();
        return true;
    }

    private void string() {
        StringBuilder value = new StringBuilder(copier.peek(0).value());
        int parts = 1;
        while (copier.on(Engine.MYSQL) && copier.peek(parts).kind() == Token.Kind.STRING) {
            value.append(copier.peek(parts++).value());
        }
        write(CopyText.TEXT, 0, value.toString(), parts == 1 && !copier.peek(0).encoded());
        copier.skip(parts);
    }

    private void bound(@Nullable Object value) {
        if (value == null) {
            copier.write("NULL");
        } else if (value instanceof Number || value instanceof Boolean) {
            write(CopyText.NUMBER, 0, value.toString(), true);
        } else {
            String text = value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : value.toString();
            write(CopyText.TEXT, 0, text, value instanceof String);
            if (!(value instanceof String)) {
                copier.cast(value.getClass().getName());
            }
        }
    }

    private void write(char kind, int ordinal, String text, boolean exact) {
        copier.text().literal(kind, ordinal, new Literals.Value(text, exact, copier.at("?"), copier.position()));
    }

    /** The type or the character set that stands before a string; empty if none does. */
    private String passTypeOfLiteral() {
        Token token = copier.peek(0);
        if (copier.on(Engine.POSTGRES) && token.isName() && !token.is("CASE") && !Keywords.isReserved(token)) {
            int end = Keywords.pastType(copier);
            if (copier.peek(end).kind() == Token.Kind.STRING) {
                return copier.omitType(end);
            }
        } else if (copier.on(Engine.MYSQL)
                && copier.peek(1).kind() == Token.Kind.STRING
                && (MYSQL_LITERAL_TYPES.contains(token.keyword()) || isCharacterSet(token.keyword()))) {
            return copier.pass().value().toLowerCase(Locale.ROOT);
        }
        return "";
    }

    private static boolean isCharacterSet(String word) {
        return word.startsWith("_UTF") || word.startsWith("_LATIN") || word.equals("_BINARY") || word.equals("_ASCII");
    }

    private static boolean isOrdinal(String number) {
        return number.length() <= MAX_ORDINAL_DIGITS && number.chars().allMatch(digit -> digit >= '0' && digit <= '9');
    }
}
