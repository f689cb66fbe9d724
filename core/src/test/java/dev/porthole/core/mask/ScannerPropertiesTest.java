package dev.porthole.core.mask;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.core.env.Policy;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What must hold for a text to be shown in another case, or cut at its end. */
class ScannerPropertiesTest {
    private static final List<MarkedText> SAMPLES = Stream.of(
                    KeyedValuesTest.json(),
                    KeyedValuesTest.xml(),
                    KeyedValuesTest.yamlAndPhp(),
                    KeyedValuesTest.pairsAndProse(),
                    SecretsTest.secrets(),
                    MarkedText.ofLines("""
                            write to «email:O'Brien.a+tag@Mail.example.co.uk» soon
                            «email:ada\\u0040example.org»,«email:ada%40example.org»,«email:ada&#x40;example.org»
                            «phone:+44 (0)20 7946 0958» or «phone:(202) 555-0178»x12 or home-«phone:202-555-0178»
                            homePhoneNo «phone:5550143», SSN-«ssn:219-09-9999»
                            paid by «card:4111 1111 1111 1111» and «card:3782-822463-10005»
                            q=«card:4111%201111%201111%201111»
                            to «bank:GB82 WEST 1234 5698 7654 32» from «bank:DE89370400440532013000»
                            """))
            .flatMap(samples -> samples)
            .toList();

    private final ValueScanner scanner = new ValueScanner(Policy.DEFAULT);
    private final Random random = new Random(12);

    @Test
    void findsInEitherCaseAllThatItFinds() {
        for (int i = 0; i < 5_000; i++) {
            String text = damaged(pick(SAMPLES).text()
                    + pick(List.of(" ", "\n", ","))
                    + pick(SAMPLES).text());
            for (String changed : List.of(text.toLowerCase(Locale.ROOT), text.toUpperCase(Locale.ROOT))) {
                BitSet shownOnlyThere = covered(text);
                shownOnlyThere.andNot(covered(changed));
                assertThat(shownOnlyThere.isEmpty())
                        .as(() -> scanner.clean(text) + "\n" + scanner.clean(changed) + "\n" + text)
                        .isTrue();
            }
        }
    }

    @Test
    void findsACamelCaseKeyInEitherCase() {
        for (String word : List.of("locker", "db", "spouse", "acme", "legacyCrm")) {
            for (String pair : List.of("Pin=4821", "Pass=Tr0ub4dor", "Tel=5550143", "Zip=90210", "ApiKey=abcdef")) {
                assertThat(scanner.find(word + pair)).as(word + pair).hasSize(1);
                assertThat(scanner.find((word + pair).toLowerCase(Locale.ROOT)))
                        .as(word + pair)
                        .hasSize(1);
                assertThat(scanner.find((word + pair).toUpperCase(Locale.ROOT)))
                        .as(word + pair)
                        .hasSize(1);
            }
        }
    }

    @Test
    void showsNoPartOfAValueWhereverTheTextIsCut() {
        for (MarkedText sample : SAMPLES) {
            String words = pick(List.of("", "prefers mornings\n", "row 12\n"));
            MarkedText whole = new MarkedText(words + sample.marked());
            String text = whole.text();
            for (int length = 0; length <= text.length(); length++) {
                // With each value blotted out, what is shown between stand-ins must still be there, in order.
                StringBuilder blotted = new StringBuilder(text);
                whole.spans().forEach(span -> blotted.replace(span[0], span[1], "█".repeat(span[1] - span[0])));
                int pem = text.indexOf("-----BEGIN");
                if (pem >= 0) {
                    // A key's first line is the same for every key.
                    blotted.replace(pem, text.indexOf('\n', pem) + 1, text.substring(pem, text.indexOf('\n', pem) + 1));
                }
                String shown = scanner.cleanCut(text.substring(0, length));
                String pattern = "(?s)\\Q" + shown.replaceAll("<(\\w+:)?masked>", "\\\\E.+\\\\Q") + "\\E";
                assertThat(blotted.substring(0, length)).as(shown).matches(pattern);
                assertThat(shown).startsWith(length > words.length() && !words.contains("12") ? words : "");
            }
        }
    }

    /** A few characters dropped, doubled or replaced, as no format allows. */
    private String damaged(String text) {
        StringBuilder damaged = new StringBuilder(text);
        for (int changes = random.nextInt(4); changes > 0; changes--) {
            int index = random.nextInt(damaged.length());
            char c = damaged.charAt(index);
            if (!Character.isLetter(c)) {
                damaged.replace(index, index + 1, pick(List.of("", " ", "\n", "" + c + c)));
            }
        }
        return damaged.substring(0, damaged.length() - (random.nextBoolean() ? 0 : random.nextInt(damaged.length())));
    }

    private BitSet covered(String text) {
        BitSet covered = new BitSet();
        scanner.find(text).forEach(find -> covered.set(find.start(), find.end()));
        return covered;
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
