package dev.porthole.core.internal.grants;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.porthole.core.Choices;
import dev.porthole.core.PortholeException;
import dev.porthole.core.env.SavedQuery.Parameter;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.Collection;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Turns an argument into a value of its parameter's type. A number or a boolean may come as a string. */
final class ParameterValues {
    /** More than any engine's decimals hold. It keeps {@code 1e999999999} from being written out. */
    private static final int MOST_DIGITS = 400;

    private ParameterValues() {}

    /** {@code forEngine} gives a value the type that the engine takes it in. */
    static Object of(Parameter parameter, @Nullable Object argument, UnaryOperator<Object> forEngine) {
        if (argument == null) {
            throw wrong(parameter, " is missing.");
        }
        if (argument instanceof Collection || argument instanceof Map) {
            throw wrong(parameter, " takes one value.");
        }
        String text = argument.toString();
        try {
            Object value = switch (parameter.type()) {
                case STRING -> string(text);
                case INTEGER -> integer(number(text));
                case NUMBER -> number(text);
                case BOOLEAN -> truth(text);
                case DATE -> LocalDate.parse(text.strip());
                case TIMESTAMP -> timestamp(text.strip());
            };
            return forEngine.apply(value);
        } catch (IllegalArgumentException | ArithmeticException | DateTimeException unreadable) {
            throw wrong(parameter, " is not of the type " + Choices.id(parameter.type()) + ".");
        }
    }

    /** A driver would send half of a surrogate pair as a question mark, which is another value. */
    private static String string(String text) {
        if (!UTF_8.newEncoder().canEncode(text)) {
            throw new IllegalArgumentException();
        }
        return text;
    }

    /** What a {@code long} cannot hold stays a decimal, for MySQL's unsigned integers and for wide numeric keys. */
    private static Number integer(BigDecimal number) {
        BigInteger whole = number.toBigIntegerExact();
        if (whole.bitLength() < Long.SIZE) {
            return whole.longValue();
        }
        return new BigDecimal(whole);
    }

    private static BigDecimal number(String text) {
        BigDecimal number = text.length() > MOST_DIGITS ? null : new BigDecimal(text.strip());
        if (number == null || number.scale() < -MOST_DIGITS || number.scale() > MOST_DIGITS) {
            throw new ArithmeticException();
        }
        return number.setScale(Math.max(number.scale(), 0), RoundingMode.UNNECESSARY);
    }

    private static boolean truth(String text) {
        return switch (text.strip().toLowerCase(Locale.ROOT)) {
            case "true", "1" -> true;
            case "false", "0" -> false;
            default -> throw new IllegalArgumentException();
        };
    }

    private static TemporalAccessor timestamp(String text) {
        if (text.indexOf(':') < 0) {
            return LocalDate.parse(text).atStartOfDay();
        }
        return DateTimeFormatter.ISO_DATE_TIME.parseBest(
                text.replace(' ', 'T'), OffsetDateTime::from, LocalDateTime::from);
    }

    private static PortholeException wrong(Parameter parameter, String fault) {
        String example = switch (parameter.type()) {
            case STRING -> "a string";
            case INTEGER -> "a whole number, such as 42";
            case NUMBER -> "a number, such as 19.99";
            case BOOLEAN -> "true or false";
            case DATE -> "a date, such as 2024-03-10";
            case TIMESTAMP -> "a date and time, such as 2024-03-10T14:30:00";
        };
        return PortholeException.invalid("The parameter " + parameter.name() + fault, "Give " + example + ".");
    }
}
