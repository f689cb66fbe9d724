package dev.porthole.core.answer;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes compact JSON in which no number changes when JavaScript reads it. */
public final class Json {
    private static final long LARGEST_SAFE_INTEGER = 1L << 53;
    private static final int SAFE_DECIMAL_DIGITS = 15;

    private static final int SAMPLE = 16;
    private static final int MOST_ROOM = 1 << 17;

    private Json() {}

    /** The JSON of anything that an {@link Answer} may hold, or of a map with such values. */
    public static String write(@Nullable Object value) {
        StringBuilder out = new StringBuilder(256);
        append(out, value);
        return out.toString();
    }

    /** Adds {@link #write}'s text to {@code out}. */
    public static void append(StringBuilder out, @Nullable Object value) {
        if (value instanceof String text) {
            appendString(out, text);
        } else if (value instanceof Long number && number >= -LARGEST_SAFE_INTEGER && number <= LARGEST_SAFE_INTEGER) {
            out.append(number.longValue());
        } else if (value instanceof Number number) {
            appendNumber(out, number);
        } else if (value == null || value instanceof Boolean) {
            out.append(value);
        } else if (value instanceof List<?> values) {
            appendList(out, values);
        } else if (value instanceof Answer answer) {
            appendFields(out, answer.fields());
        } else if (value instanceof Map<?, ?> fields) {
            appendFields(out, fields);
        } else {
            throw new IllegalArgumentException(
                    "An answer cannot hold a " + value.getClass().getName());
        }
    }

    private static void appendList(StringBuilder out, List<?> values) {
        int start = out.length();
        out.append('[');
        @Nullable Object[] all = values.toArray();
        for (int i = 0, size = all.length; i < size; i++) {
            if (i == SAMPLE) {
                // Rows are much alike, so room for the rest is made once instead of by doubling.
                out.ensureCapacity(
                        (int) Math.min(start + (out.length() - start + 2L * SAMPLE) * size / SAMPLE, MOST_ROOM));
            }
            if (i > 0) {
                out.append(',');
            }
            append(out, all[i]);
        }
        out.append(']');
    }

    private static void appendFields(StringBuilder out, Map<?, ?> fields) {
        out.append('{');
        String separator = "";
        for (Map.Entry<?, ?> field : fields.entrySet()) {
            appendString(out.append(separator), field.getKey().toString());
            append(out.append(':'), field.getValue());
            separator = ",";
        }
        out.append('}');
    }

    private static void appendNumber(StringBuilder out, Number number) {
        if (isSafe(number)) {
            out.append(Cells.text(number));
        } else {
            out.append('"').append(Cells.text(number)).append('"');
        }
    }

    private static boolean isSafe(Number number) {
        if (number instanceof BigDecimal decimal) {
            return decimal.precision() - Math.min(decimal.scale(), 0) <= SAFE_DECIMAL_DIGITS;
        }
        if (number instanceof BigInteger integer) {
            return integer.abs().compareTo(BigInteger.valueOf(LARGEST_SAFE_INTEGER)) <= 0;
        }
        return !(number instanceof Long) && Double.isFinite(number.doubleValue());
    }

    private static void appendString(StringBuilder out, String text) {
        out.append('"');
        int written = 0;
        for (int i = nextToEscape(text, 0); i >= 0; i = nextToEscape(text, i + 1)) {
            char c = text.charAt(i);
            if (!Character.isSurrogate(c) || isUnpaired(text, i)) {
                out.append(text, written, i).append(escape(c));
                written = i + 1;
            }
        }
        if (written == 0) {
            out.append(text);
        } else {
            out.append(text, written, text.length());
        }
        out.append('"');
    }

    /** The next character that may need an escape, or -1. The loop is quicker on its own than around the appending. */
    private static int nextToEscape(String text, int from) {
        for (int i = from, length = text.length(); i < length; i++) {
            char c = text.charAt(i);
            if (c < ' ' || c == '"' || c == '\\' || (c >= Character.MIN_SURROGATE && c <= Character.MAX_SURROGATE)) {
                return i;
            }
        }
        return -1;
    }

    /** SQL Server can store half of a surrogate pair, which UTF-8 cannot carry. */
    private static boolean isUnpaired(String text, int index) {
        char c = text.charAt(index);
        if (Character.isHighSurrogate(c)) {
            return text.codePointAt(index) == c;
        }
        return Character.isLowSurrogate(c) && text.codePointBefore(index + 1) == c;
    }

    private static String escape(char c) {
        return switch (c) {
            case '"' -> "\\\"";
            case '\\' -> "\\\\";
            case '\n' -> "\\n";
            case '\r' -> "\\r";
            case '\t' -> "\\t";
            default -> "\\u" + HexFormat.of().toHexDigits(c);
        };
    }
}
