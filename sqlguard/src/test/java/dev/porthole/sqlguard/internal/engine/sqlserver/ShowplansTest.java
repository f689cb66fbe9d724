package dev.porthole.sqlguard.internal.engine.sqlserver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.porthole.core.PortholeException;
import dev.porthole.core.spi.Plan;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The document is written to Microsoft's showplan schema; no server produced it. */
class ShowplansTest {
    @Test
    void readsTheOperatorTree() throws IOException {
        assertThat(plan().steps())
                .containsExactly(
                        new Plan.Step(0, "Nested Loops (Inner Join)", null, null, null, 42.5, 3.25, null),
                        new Plan.Step(1, "Nested Loops (Inner Join)", null, null, null, 42.5, 3.1, null),
                        new Plan.Step(
                                2,
                                "Clustered Index Scan",
                                "dbo.Order]s",
                                "PK_Orders",
                                "[o].[Total]>(100)",
                                42.5,
                                2.9,
                                1.2e6),
                        new Plan.Step(
                                2,
                                "Index Seek",
                                "dbo.Customers",
                                "IX_Code",
                                "Code = [o].[CustomerCode]",
                                1.0,
                                0.0033,
                                null),
                        new Plan.Step(1, "Key Lookup", "dbo.Customers", "PK_Customers", null, 1.0, 0.15, null));
    }

    @Test
    void passesOnTheOptimizersAdvice() throws IOException {
        assertThat(plan().advice())
                .hasSize(2)
                .contains(
                        "SQL Server suggests an index on dbo.Order]s (Total) INCLUDE (CustomerCode), to save 87% of the cost.");
    }

    @Test
    void aStatementThatNeedsNoPlanIsOneStep() {
        String xml = "<ShowPlanXML><BatchSequence><Batch><Statements><StmtSimple StatementType='SELECT WITHOUT QUERY'/>"
                + "</Statements></Batch></BatchSequence></ShowPlanXML>";
        assertThat(Showplans.read(List.of(xml)).steps())
                .extracting(Plan.Step::operator)
                .containsExactly("Constant");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a row of data",
                "<ShowPlanXML data",
                "<!DOCTYPE a [<!ENTITY e 'data'>]><ShowPlanXML>&e;</ShowPlanXML>"
            })
    void whatIsNoPlanIsAnErrorThatDoesNotQuoteIt(String text) {
        assertThatThrownBy(() -> Showplans.read(List.of(text)))
                .isInstanceOf(PortholeException.class)
                .hasMessageNotContaining("data");
    }

    private static Plan plan() throws IOException {
        try (InputStream xml = ShowplansTest.class.getResourceAsStream("showplan.xml")) {
            return Showplans.read(List.of(new String(xml.readAllBytes(), UTF_8)));
        }
    }
}
