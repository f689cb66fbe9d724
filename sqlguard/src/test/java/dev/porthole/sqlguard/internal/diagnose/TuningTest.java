package dev.porthole.sqlguard.internal.diagnose;

import static dev.porthole.sqlguard.testing.TestDatabase.ENV;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.porthole.core.ErrorCode;
import dev.porthole.core.PortholeException;
import dev.porthole.core.QueryRequest;
import dev.porthole.core.env.Policy;
import dev.porthole.sqlguard.testing.TestDatabase;
import dev.porthole.sqlguard.testing.TestDatabase.Login;
import dev.porthole.sqlguard.testing.TestServer;
import java.util.List;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

/** The contract of tuning on each engine but PostgreSQL, and what is particular to each. */
class TuningTest {
    abstract static class MySqlContract extends TuningContract {
        MySqlContract(TestServer server) {
            super(server);
        }

        @Test
        void explainsADigestAsTheServerKeepsIt() {
            assertThat(
                            explain(
                                    "SELECT COUNT ( * ) , `s` . `item` FROM `sales` `s` WHERE `s` . `shop_id` IN (...) AND"
                                            + " `LOWER` ( `code` ) = ? AND `sold_on` > NOW ( ) - INTERVAL ? SQL_TSI_DAY GROUP BY `item` ORDER BY ? DESC LIMIT ?, ..."))
                    .contains("Full scan of sales", "stood in");
            assertThat(explain("SELECT `id` FROM `shops` WHERE `LOWER` ( `email` ) = ?"))
                    .contains("shops");
        }

        @Test
        void aTableOfADatabaseOutOfReachIsNeitherCountedNorAdvisedOn() {
            assumeTrue(login == Login.OWNER);
            try (TestDatabase other = server.newDatabase()) {
                other.run(
                        "CREATE TABLE wages AS SELECT id, amount FROM " + database.name() + ".sales",
                        "CREATE VIEW " + database.name() + ".low AS SELECT id FROM wages WHERE amount < 0");
                Policy here = Policy.builder().databases(database.name()).build();
                assertTimedAsAWhole(analyze(here, "SELECT id FROM low"), 0, "may be hidden");
                assertThat(porthole(here)
                                .advise(QueryRequest.of(ENV, "SELECT id FROM low"))
                                .toJson())
                        .doesNotContain("wages", "amount");
                assertThat(advised("SELECT id FROM low")).containsExactly("wages (amount)");
            } finally {
                database.run("DROP VIEW IF EXISTS low");
            }
        }

        @Test
        void aRedactedPlanThatRanNamesNothing() {
            Policy redacted = Policy.builder().plans(Policy.Plans.REDACTED).build();
            for (String sql : List.of(
                    "SELECT count(*) FROM sales",
                    "SELECT town FROM shops WHERE id IN (SELECT shop_id FROM sales WHERE item = 77)")) {
                assertThat(rows(analyze(redacted, sql)).stream()
                                .map(step -> step.get(0))
                                .toList()
                                .toString())
                        .doesNotContain("sales", "shop", "item", "77");
            }
        }

        @Test
        void neitherAnAntiJoinNorAScanByTheKeyPassesForALookup() {
            assertThat(advised("SELECT d.n FROM digits d LEFT JOIN sales s ON s.item = d.n WHERE s.id IS NULL"))
                    .containsExactly("sales (item)");
            assertThat(advised("SELECT id FROM sales WHERE amount IN (7, 8) ORDER BY id DESC LIMIT 5"))
                    .containsExactly("sales (amount)");
        }

        @Test
        void adviceIsUntestedAndNamesAnImplicitCast() {
            assertThat(rows(advise("SELECT id FROM sales WHERE item = 7")).get(0))
                    .endsWith("untested")
                    .first()
                    .asString()
                    .endsWith("LOCK=NONE");
            assertThat(advise("SELECT id FROM sales WHERE code = 7").toJson()).contains("implicit cast", "by_code");
        }
    }

    @Nested
    class MariaDb extends MySqlContract {
        MariaDb() {
            super(TestServer.MARIADB);
        }
    }

    @Nested
    class MySql extends MySqlContract {
        MySql() {
            super(TestServer.MYSQL);
        }
    }

    @Nested
    class SqlServer extends TuningContract {
        SqlServer() {
            super(TestServer.SQLSERVER);
        }

        @Test
        void explainsAStatementWithItsDeclarations() {
            assertThat(explain("(@P1 int,@P2 decimal(9,2))SELECT id FROM sales WHERE item = @P1 AND amount > @p2"))
                    .contains("Full scan of");
            assertThatThrownBy(() -> explain("(@P1 int)DELETE FROM sales WHERE item = @P1"))
                    .isInstanceOfSatisfying(
                            PortholeException.class,
                            refusal -> assertThat(refusal.code()).isEqualTo(ErrorCode.NOT_READ_ONLY));
        }
    }

    @Nested
    class Sqlite extends TuningContract {
        Sqlite() {
            super(TestServer.SQLITE);
        }

        @Test
        void provesAdviceOnACopyOfTheSchema() {
            assertProven(
                    "WITH c AS (SELECT * FROM sales) SELECT id FROM c WHERE item = :item AND amount > ?2",
                    "a copy of the schema");
            assertThat(advised("SELECT id FROM sales WHERE item = 7 OR amount = 7"))
                    .containsExactly("sales (item)", "sales (amount)");
        }
    }
}
