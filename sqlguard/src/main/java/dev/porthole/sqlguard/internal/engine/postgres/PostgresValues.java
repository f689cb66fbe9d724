package dev.porthole.sqlguard.internal.engine.postgres;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.porthole.core.PortholeException;
import dev.porthole.sqlguard.internal.jdbc.IsoText;
import dev.porthole.sqlguard.internal.jdbc.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HexFormat;
import org.postgresql.PGResultSetMetaData;
import org.postgresql.core.Field;
import org.postgresql.core.Oid;
import org.postgresql.jdbc.PgResultSet;

/**
 * Reads the server's own text of a value, by the type's number: the driver would ask the server for its name. A domain
 * comes as its base type.
 */
final class PostgresValues implements Values {
    private static final int DIGITS_IN_A_LONG = 18;
    private static final int DATE_LENGTH = "2024-03-10".length();
    private static final int TIMESTAMP_LENGTH = "2024-03-10 02:30:00".length();

    /** Makes a string from a range of text, in the connection's encoding. */
    @FunctionalInterface
    interface Decoder {
        String decode(byte[] text, int start, int end);
    }

    /** Makes the cells of one column. */
    record Parser(int type, Decoder strings) {
        /** It may overwrite the range. */
        Object parse(byte[] text, int start, int end) {
            return switch (type) {
                case Oid.BOOL -> text[start] == 't';
                case Oid.INT2, Oid.INT4, Oid.INT8, Oid.OID -> digits(text, start, end);
                case Oid.NUMERIC -> decimal(text, start, end);
                case Oid.MONEY -> money(string(text, start, end));
                case Oid.FLOAT4 -> Float.valueOf(string(text, start, end));
                case Oid.FLOAT8 -> Double.valueOf(string(text, start, end));
                case Oid.TIME, Oid.TIMETZ -> IsoText.time(string(text, start, end));
                case Oid.TIMESTAMP, Oid.TIMESTAMPTZ -> timestamp(text, start, end);
                case Oid.BYTEA -> binary(text, start, end);
                default -> strings.decode(text, start, end);
            };
        }
    }

    @Override
    public CellReader reader(ResultSet result, int column) throws SQLException {
        return reader(result, column, PostgresEncoding.exactText(result, column));
    }

    @Override
    public CellReader lenientReader(ResultSet result, int column) throws SQLException {
        return reader(result, column, PostgresEncoding.text(result));
    }

    private static CellReader reader(ResultSet result, int column, Decoder strings) throws SQLException {
        int type = result.unwrap(PgResultSet.class).getColumnOID(column);
        if (type == Oid.BYTEA) {
            return Values::binary;
        }
        if (result.getMetaData().unwrap(PGResultSetMetaData.class).getFormat(column) != Field.TEXT_FORMAT) {
            throw PortholeException.invalid(
                    "The data source forces binary transfer, which Porthole cannot read.",
                    "Give it a prepareThreshold of 0 or more.");
        }
        Parser parser = new Parser(type, strings);
        return (row, index) -> {
            // For any type but bytea this is the text as it arrived.
            byte[] text = row.getBytes(index);
            return text == null ? null : parser.parse(text, 0, text.length);
        };
    }

    private static String string(byte[] text, int start, int end) {
        return new String(text, start, end - start, UTF_8);
    }

    /** The number without its point. It counts downwards, since the least number has no positive twin. */
    private static long digits(byte[] text, int start, int end) {
        long value = 0;
        for (int i = start; i < end; i++) {
            if (text[i] >= '0') {
                value = value * 10 - (text[i] - '0');
            }
        }
        return text[start] == '-' ? value : -value;
    }

    private static Object decimal(byte[] text, int start, int end) {
        if (text[end - 1] > '9') {
            // NaN or an infinity.
            return string(text, start, end);
        }
        if (end - start > DIGITS_IN_A_LONG) {
            return new BigDecimal(string(text, start, end));
        }
        int point = end - 1;
        while (point >= start && text[point] != '.') {
            point--;
        }
        return BigDecimal.valueOf(digits(text, start, end), point < start ? 0 : end - point - 1);
    }

    private static String timestamp(byte[] text, int start, int end) {
        if (end - start != TIMESTAMP_LENGTH) {
            return IsoText.timestamp(string(text, start, end));
        }
        text[start + DATE_LENGTH] = 'T';
        // It is ASCII, which Latin-1 copies without looking at it.
        return new String(text, start, TIMESTAMP_LENGTH, ISO_8859_1);
    }

    /** In either {@code bytea_output}. Setting that would also change the text of a query's own casts and arrays. */
    private static Object binary(byte[] text, int start, int end) {
        if (end - start >= 2 && text[start] == '\\' && text[start + 1] == 'x') {
            return "0" + string(text, start + 1, end);
        }
        StringBuilder hex = new StringBuilder("0x");
        for (int i = start; i < end; i++) {
            int value = text[i];
            if (value == '\\' && text[++i] != '\\') {
                value = (text[i] - '0') << 6 | (text[i + 1] - '0') << 3 | (text[i + 2] - '0');
                i += 2;
            }
            HexFormat.of().toHexDigits(hex, (byte) value);
        }
        return hex.toString();
    }

    /** Money comes in the server's locale. Three digits after the last mark could be a fraction or a thousand. */
    private static Object money(String text) {
        String number = text.replaceAll("^\\D+|\\D+$", "");
        int mark = Math.max(number.lastIndexOf('.'), number.lastIndexOf(','));
        int scale = mark < 0 ? 0 : number.length() - mark - 1;
        if (scale == 3) {
            return text;
        }
        BigDecimal amount = new BigDecimal(new BigInteger(number.replaceAll("\\D", "")), scale);
        return text.contains("-") || text.contains("(") ? amount.negate() : amount;
    }
}
