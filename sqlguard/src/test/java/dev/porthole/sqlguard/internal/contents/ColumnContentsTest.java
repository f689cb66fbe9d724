package dev.porthole.sqlguard.internal.contents;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.core.env.Policy;
import dev.porthole.core.internal.mask.Kind;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ColumnContentsTest {
    private static Finding judge(String... values) {
        return ColumnContents.judge(Policy.DEFAULT, "custmast", "fld01", List.of(values));
    }

    @Test
    void knowsAColumnByMostOfItsValues() {
        Finding finding = judge("4242424242424242", "", " ", "5555555555554444", "n/a");
        assertThat(finding.kind()).isEqualTo(Kind.CARD);
        assertThat(finding.reason()).isEqualTo("its values are card numbers");
    }

    @Test
    void saysThatTextHoldsValues() {
        Finding finding = judge("write to ada@example.org", "or call 202-555-0143", "prefers mornings");
        assertThat(finding.kind()).isNull();
        assertThat(finding.textPaths()).containsExactly(List.of());
        assertThat(finding.reason()).isEqualTo("emails and phone numbers were found in its text");
    }

    @Test
    void givesThePathsOfValuesInJsonThatMayBeCut() {
        Finding finding = judge(
                "{\"plan\": \"pro\", \"to\": [{\"a\": \"ada@example.org\"}], \"n\": 4242424242424242}",
                "{\"plan\": \"pro\", \"note\": \"write to ada@example.org by Fri");
        assertThat(finding.maskedPaths()).isEqualTo(Map.of(List.of("to", "a"), Kind.EMAIL, List.of("n"), Kind.CARD));
        assertThat(finding.textPaths()).containsExactly(List.of("note"));
    }

    @Test
    void keepsNoKeyThatIsAValue() {
        Finding finding = judge("{\"ada@example.org\": {\"a\": \"bob@example.org\"}}");
        assertThat(finding.maskedPaths()).isEmpty();
        assertThat(finding.textPaths()).containsExactly(List.of());
    }

    @Test
    void findsNothingOfARevealedKind() {
        Policy policy = Policy.builder().revealColumns("@emails").build();
        assertThat(ColumnContents.judge(policy, "t", "c", List.of("ada@example.org")))
                .isEqualTo(Finding.NOTHING);
    }
}
