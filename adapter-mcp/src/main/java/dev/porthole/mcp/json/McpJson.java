package dev.porthole.mcp.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.UTF8JsonGenerator;
import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.module.SimpleModule;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.jackson2.JacksonMcpJsonMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** The SDK's mapper, set to read numbers exactly and to bound what a message may hold. */
public final class McpJson {
    /** A few megabytes of {@code {},} would otherwise take thirty times their size in the heap. */
    private static final int MAX_TOKENS = 100_000;

    private static final ObjectMapper JACKSON = new ObjectMapper(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxTokenCount(MAX_TOKENS)
                            .build())
                    .build())
            // PHP and Lua write an empty object as [].
            .enable(DeserializationFeature.ACCEPT_EMPTY_ARRAY_AS_NULL_OBJECT)
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS, DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .registerModule(new SimpleModule().addSerializer(String.class, new AsBytes()));

    public static final McpJsonMapper MAPPER = new JacksonMcpJsonMapper(JACKSON);

    /** Escaping bytes is less work than escaping characters, and an answer is one long string. */
    private static final class AsBytes extends JsonSerializer<String> {
        @Override
        public void serialize(String text, JsonGenerator out, SerializerProvider unused) throws IOException {
            if (out instanceof UTF8JsonGenerator) {
                byte[] bytes = text.getBytes(UTF_8);
                out.writeUTF8String(bytes, 0, bytes.length);
            } else {
                out.writeString(text);
            }
        }
    }

    private McpJson() {}

    /** The one value in these bytes; null if they are blank. */
    public static @Nullable Object read(byte[] bytes, int offset, int length) throws IOException {
        try (JsonParser parser = JACKSON.createParser(bytes, offset, length)) {
            return parser.nextToken() == null ? null : JACKSON.readValue(parser, Object.class);
        } catch (NumberFormatException hugeExponent) {
            throw new IOException(hugeExponent);
        }
    }

    /** The value as one line of UTF-8, with its line feed. */
    public static byte[] line(Object value) {
        ByteArrayBuilder line = new ByteArrayBuilder();
        try {
            JACKSON.writeValue(line, value);
        } catch (IOException unwritable) {
            throw new UncheckedIOException(unwritable);
        }
        line.append('\n');
        return line.toByteArray();
    }
}
