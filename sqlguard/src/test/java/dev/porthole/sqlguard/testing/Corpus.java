package dev.porthole.sqlguard.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.porthole.core.Engine;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.function.ThrowingConsumer;

/** A file with one case a line, each of which is a test of its own. {@code -Dcase=cases.txt:42} reruns one alone. */
public final class Corpus {
    private static final ObjectMapper JSON = new ObjectMapper();

    private Corpus() {}

    /** One line. Its {@code id} is the file's name and the line's number. */
    public record Case(String id, String text, URI source) {
        public JsonNode json() {
            try {
                return JSON.readTree(text);
            } catch (JsonProcessingException e) {
                throw new UncheckedIOException(id, e);
            }
        }

        /** A line names its engine in the JSON key {@code engine}, or its engines by letters in its first word. */
        public boolean isFor(Engine engine) {
            if (text.startsWith("{")) {
                return json().get("engine").asText().equals(engine.id());
            }
            String letters = text.substring(0, text.indexOf(' '));
            return letters.equals("*")
                    || letters.contains(
                            switch (engine) {
                                case SQLSERVER -> "S";
                                case POSTGRES -> "P";
                                case MYSQL -> "M";
                                case SQLITE -> "L";
                            });
        }

        /** A failure names the case, since Maven's summary gives a dynamic test only a number. */
        public DynamicTest test(ThrowingConsumer<Case> check) {
            return DynamicTest.dynamicTest(id + " " + text, source, () -> {
                try {
                    check.accept(this);
                } catch (AssertionError | RuntimeException failure) {
                    throw new AssertionError(id + " " + text + "\n" + failure.getMessage(), failure);
                }
            });
        }
    }

    /** The cases of a file in the package of {@code suite}, without its comments and blank lines. */
    public static Stream<Case> cases(Class<?> suite, String file) {
        List<String> lines = text(suite, file).lines().toList();
        String source = "classpath:/" + suite.getPackageName().replace('.', '/') + "/" + file + "?line=";
        List<Case> cases = IntStream.rangeClosed(1, lines.size())
                .mapToObj(line -> new Case(file + ":" + line, lines.get(line - 1), URI.create(source + line)))
                .filter(each -> !each.text().isBlank() && !each.text().startsWith("#"))
                .toList();
        assertThat(cases).as(file).hasSizeGreaterThan(50);
        return cases.stream()
                .filter(each -> System.getProperty("case", each.id()).equals(each.id()));
    }

    public static String text(Class<?> suite, String file) {
        try (InputStream in = suite.getResourceAsStream(file)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
