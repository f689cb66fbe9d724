package dev.porthole.core.names;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.porthole.core.ExploreAction;
import dev.porthole.core.PortholeException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NamesTest {
    @ParameterizedTest
    @CsvSource({
        "safe_*, SAFE_people, true",
        "safe_*, unsafe_people, false",
        "*a*b, aab, true",
        "a?c, ac, false",
        "*, '', true",
        "a.c, abc, false"
    })
    void aGlobMatchesWholeNamesInAnyCase(String glob, String name, boolean matches) {
        assertThat(Glob.matches(glob, name)).isEqualTo(matches);
    }

    @Test
    void aNearMissIsASlipOrTwoAway() {
        assertThat(NearMisses.of("regoins", List.of("stores", "Regions", "region"), 3))
                .containsExactly("Regions", "region");
        assertThat(NearMisses.of("uat", List.of("prod", "dev"), 3)).isEmpty();
    }

    @Test
    void aWrongChoiceListsTheRightOnes() {
        assertThat(ExploreAction.named(" Table-Info")).isEqualTo(ExploreAction.TABLE_INFO);
        assertThat(catchThrowableOfType(PortholeException.class, () -> ExploreAction.named("tables"))
                        .hint())
                .contains("list_tables", "health");
    }
}
