package dev.porthole.sqlguard.internal.engine.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.porthole.core.PortholeException;
import dev.porthole.sqlguard.internal.jdbc.Connector;
import dev.porthole.sqlguard.internal.jdbc.Jdbc;
import dev.porthole.sqlguard.internal.jdbc.PinnedSettings;
import dev.porthole.sqlguard.internal.sql.Lexer;
import dev.porthole.sqlguard.internal.sql.Token;
import dev.porthole.sqlguard.internal.sql.TokenList;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.Encoding;
import org.postgresql.core.QueryExecutorBase;

/**
 * The encoding of a connection. The server converts all text to UTF-8, so {@code client_encoding} changes no answer, but
 * in a {@code SQL_ASCII} database: that holds whatever bytes its clients sent, and only the owner knows what they mean.
 */
final class PostgresEncoding {
    private static final String UNKNOWN = "SQL_ASCII";

    private PostgresEncoding() {}

    static void choose(Connection connection, @Nullable String wanted, Connector.Use use) throws SQLException {
        BaseConnection driver = connection.unwrap(BaseConnection.class);
        if (!UNKNOWN.equals(driver.getParameterStatus("server_encoding"))) {
            return;
        }
        if (use == Connector.Use.BORROWED) {
            if (wanted != null) {
                throw PinnedSettings.refusal("client_encoding", "A data source keeps its own encoding.");
            }
            return;
        }
        // Told to expect UTF-8, the server would fail a whole result for one byte that is not.
        String name = wanted == null || wanted.matches("(?i)utf-?8|unicode|auto") ? UNKNOWN : wanted;
        try {
            Jdbc.run(connection, "SET " + PostgresSettings.assignment("client_encoding", name));
        } catch (SQLException error) {
            throw PinnedSettings.rejected(
                    "sessionSettings", new PostgresErrors().read(error).message());
        }
        Charset charset = charsetOf(requireNonNull(driver.getParameterStatus("client_encoding")));
        try {
            ((QueryExecutorBase) driver.getQueryExecutor()).setEncoding(Encoding.getJVMEncoding(charset.name()));
        } catch (IOException lost) {
            throw new SQLException(lost.getMessage(), "08006", lost);
        }
    }

    /**
     * The driver takes several of the server's names for the machine's default. Where the second byte of a character can
     * be a quote or a backslash, as in Shift JIS, a server that converts nothing would lex it as one.
     */
    private static Charset charsetOf(String name) {
        String javas = switch (name) {
            case UNKNOWN, "UTF8" -> "UTF-8";
            case "LATIN1", "LATIN2", "LATIN3", "LATIN4" -> name.replace("LATIN", "ISO-8859-");
            case "LATIN5" -> "ISO-8859-9";
            case "LATIN7" -> "ISO-8859-13";
            case "LATIN9" -> "ISO-8859-15";
            case "LATIN10" -> "ISO-8859-16";
            case "KOI8R", "KOI8U" -> name.replace("KOI8", "KOI8-");
            case "WIN866" -> "IBM866";
            default ->
                name.matches("WIN\\d+|ISO_8859_\\d|EUC_..")
                        ? name.replace("WIN", "windows-").replace('_', '-')
                        : "unknown";
        };
        if (!Charset.isSupported(javas)) {
            throw PortholeException.badSetting(
                    "sessionSettings",
                    "Porthole cannot read a SQL_ASCII database with the client_encoding " + name + ".",
                    "Name one that a database could have, such as LATIN1, WIN1252 or EUC_JP.");
        }
        return Charset.forName(javas);
    }

    static Charset of(Connection connection) throws SQLException {
        return Charset.forName(
                connection.unwrap(BaseConnection.class).getEncoding().name());
    }

    /** Reads a cell's text, with a replacement character for each byte that has no meaning. */
    static PostgresValues.Decoder text(ResultSet result) throws SQLException {
        Charset charset = of(result.getStatement().getConnection());
        return (text, start, end) -> new String(text, start, end - start, charset);
    }

    /** As {@link #text}, but it refuses such a byte, which only a {@code SQL_ASCII} database sends. */
    static PostgresValues.Decoder exactText(ResultSet result, int column) throws SQLException {
        BaseConnection driver = result.getStatement().getConnection().unwrap(BaseConnection.class);
        if (!UNKNOWN.equals(driver.getParameterStatus("server_encoding"))) {
            return text(result);
        }
        CharsetDecoder decoder = of(driver).newDecoder();
        String label = result.getMetaData().getColumnLabel(column);
        return (text, start, end) -> {
            try {
                return decoder.decode(ByteBuffer.wrap(text, start, end - start)).toString();
            } catch (CharacterCodingException other) {
                throw PortholeException.invalid(
                        "The column " + label + " holds bytes that are not " + decoder.charset()
                                + ", and a SQL_ASCII database does not say what they mean.",
                        "Leave that column out. The owner can set client_encoding in sessionSettings, such as WIN1252.");
            }
        };
    }

    /**
     * The driver sends all text as UTF-8, whatever the encoding. So where that is another, a string spells its other
     * characters as escapes, byte by byte. A name cannot.
     */
    static String sendable(Connection connection, String sql) throws SQLException {
        Charset charset = of(connection);
        if (charset.equals(UTF_8) || isAscii(sql)) {
            return sql;
        }
        BaseConnection driver = connection.unwrap(BaseConnection.class);
        // Any other database would take the bytes for UTF-8.
        boolean unconverted = UNKNOWN.equals(driver.getParameterStatus("server_encoding"));
        StringBuilder sent = new StringBuilder();
        int copied = 0;
        TokenList tokens = Lexer.tokens(new PostgresDialect(!driver.getStandardConformingStrings()), sql);
        for (int index = 0; index < tokens.size(); index++) {
            Token token = tokens.get(index);
            String written = sql.substring(token.start(), token.end());
            if (isAscii(written)) {
                continue;
            }
            // A string that follows would join the escape string, and end elsewhere than the guard saw it end.
            boolean joined = tokens.at(index + 1).kind() == Token.Kind.STRING;
            if (!unconverted || token.kind() != Token.Kind.STRING || token.encoded() || joined) {
                throw unsendable(charset);
            }
            sent.append(sql, copied, token.start()).append(" E'");
            for (byte next : bytes(token.value(), charset)) {
                if (next < ' ' || next == '\'' || next == '\\') {
                    HexFormat.of().toHexDigits(sent.append("\\x"), next);
                } else {
                    sent.append((char) next);
                }
            }
            sent.append('\'');
            copied = token.end();
        }
        return sent.append(sql, copied, sql.length()).toString();
    }

    static void requireBindable(Connection connection, String value) throws SQLException {
        Charset charset = of(connection);
        if (!charset.equals(UTF_8) && !isAscii(value)) {
            throw unsendable(charset);
        }
    }

    /** Java would put a question mark for a character that the encoding lacks. */
    static byte[] bytes(String text, Charset charset) {
        byte[] bytes = text.getBytes(charset);
        if (!charset.equals(UTF_8) && !new String(bytes, charset).equals(text)) {
            throw PortholeException.invalid(
                    "The text holds a character that " + charset + ", the client_encoding, lacks.", "Leave it out.");
        }
        return bytes;
    }

    private static boolean isAscii(String text) {
        return text.chars().allMatch(character -> character < 0x80);
    }

    private static PortholeException unsendable(Charset charset) {
        return PortholeException.invalid(
                "With the client_encoding " + charset
                        + ", only a plain string in a SQL_ASCII database can hold more than ASCII.",
                "Write the value into the SQL as '…'. For a column with such a name, select *.");
    }
}
