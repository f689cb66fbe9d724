package dev.porthole.credentials;

import static dev.porthole.credentials.Home.failure;
import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.core.Engine;
import dev.porthole.core.env.Endpoint;
import dev.porthole.core.env.Policy;
import dev.porthole.core.spi.StoredEnvironment;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ImportTest extends HomeTestBase {
    @Test
    void readsAppSettingsAsVisualStudioSavesThem() {
        String report = importing("appsettings.json", "\uFEFF" + """
                {
                  // Ours
                  "sql": {"CONNECTIONS": {
                    "Live AU": {"connectionstring": "Server=tcp:db\\\\SALES,1444;Uid=me;Pwd='s3cr3t;x';Pooling=true", "Description": "Australia",
                                "passwordCommand": ["id"], "ssh": "jump", "write": true},
                    "pg": {"Provider": "Npgsql", "ConnectionString": "Server=db;Database=x;User Id=me"},
                    "ora": {"Provider": "Oracle", "ConnectionString": "Data Source=x;Password=s3cr3t"},
                  }},
                  "ConnectionStrings": {"Local": "Data Source=data\\\\app.db", "Redis": "cache:6379,password=s3cr3t", "PG": "Host=other"},
                }
                """.replace("\n", "\r\n"), false);

        assertThat(home.admin().stored()).extracting(StoredEnvironment::name).containsExactly("Live-AU", "pg", "Local");
        assertThat(home.admin().stored().get(0).settings())
                .isEqualTo(Map.of(
                        "description",
                        "Australia",
                        "engine",
                        "sqlserver",
                        "host",
                        "db",
                        "instance",
                        "SALES",
                        "port",
                        1444,
                        "user",
                        "me"));
        assertThat(home.passwordOf("live-au")).isEqualTo("s3cr3t;x");
        assertThat(home.environment("pg").endpoint())
                .isEqualTo(Endpoint.server(Engine.POSTGRES, "db", null, "x", "me"));
        assertThat(home.environment("local").endpoint().path()).isEqualTo(folder.resolve("data/app.db"));
        assertThat(report)
                .contains(
                        "Pooling is ignored",
                        "passwordCommand is ignored",
                        "ssh is ignored",
                        "[\"ora\",\"skipped\"",
                        "[\"Redis\",\"skipped\"",
                        "second connection");
    }

    @Test
    void readsADotEnvFile() {
        importing(".env", """
                # DATABASE_URL=postgres://old/old
                PW="s3cr3t#\\"1"
                export database_url = postgres://me:${PW}@db:5433/shop # ours
                SAFE_VIEWS='safe_a, safe_b'
                MAX_ROWS=20
                KEY="-----BEGIN
                MAX_ROWS=9999
                -----END"
                LINKIT_SQL_UAT_HOST=db\\UAT
                LINKIT_SQL_UAT_USER= # none
                LINKIT_SQL_UAT_PASSWORD=#s3cr3t$x
                LINKIT_SQL_UAT_TRUST_CERT=true
                """.replace("\n", "\r\n"), false);

        assertThat(home.environment("shop").endpoint())
                .isEqualTo(Endpoint.server(Engine.POSTGRES, "db", 5433, "shop", "me"));
        assertThat(home.environment("shop").policy())
                .isEqualTo(
                        Policy.builder().allow("safe_a", "safe_b").maxRows(20).build());
        assertThat(home.passwordOf("shop")).isEqualTo("s3cr3t#\"1");
        assertThat(home.admin().stored().get(1).settings())
                .isEqualTo(Map.of("engine", "sqlserver", "host", "db", "instance", "UAT", "tls", "trust"));
        assertThat(home.passwordOf("uat")).isEqualTo("#s3cr3t$x");
    }

    @Test
    void dbTypeChoosesTheConnection() {
        String both = "SQLITE_PATH=./data/app.db\nPG_CONNECTION_STRING=postgresql://db/shop\n";

        assertThat(importing(".env", both + "DB_TYPE=sqlite", false)).contains("PG_CONNECTION_STRING is ignored");
        importing(".env.staging", both + "DB_TYPE=postgres", false);

        assertThat(home.environment("app").endpoint().path()).isEqualTo(folder.resolve("data/app.db"));
        assertThat(home.environment("staging").engine()).isEqualTo(Engine.POSTGRES);
    }

    @Test
    void replacesNothingUnaskedAndThenLoosensNothing() {
        home.withEnvironments(
                "'Shop': {'host': 'db', 'maxRows': 5, 'passwordCommand': ['id'], 'ssh': 'jump', 'write': true}");
        String before = home.read("config.json");
        String file = "DATABASE_URL=mysql://me:s3cr3t@other/shop\nMAX_ROWS=50";

        assertThat(importing(".env", file, false)).contains("kept", "--replace");
        assertThat(home.read("config.json")).isEqualTo(before);

        assertThat(importing(".env", file, true)).contains("replaced", "write does not apply", "MAX_ROWS is ignored");
        assertThat(home.admin().stored())
                .containsExactly(new StoredEnvironment(
                        "Shop",
                        Map.of("engine", "mysql", "host", "other", "database", "shop", "user", "me", "maxRows", 5)));
    }

    @Test
    void leavesAStoredAllowListAsItIs() {
        home.withEnvironments("'shop': {'host': 'db', 'allow': ['safe_a']}");

        assertThat(importing(".env", "DATABASE_URL=mysql://db/shop\nSAFE_VIEWS=*", true))
                .contains("SAFE_VIEWS is ignored");
        assertThat(home.environment("shop").policy().allow()).containsExactly("safe_a");
    }

    @Test
    void weakensNoTlsAroundAStoredPassword() {
        home.save("shop", "db", Home.PASSWORD);

        assertThat(importing(".env", "DATABASE_URL=postgres://reader@db/shop?sslmode=disable", true))
                .contains("skipped", "weaken TLS");
    }

    @Test
    void aFileThatCannotBeUsedSaysWhy() {
        assertThat(importing(".env", "DATABASE_URL=postgres://me:${DB_PASS}@db/shop", false))
                .contains("\"ok\":false", "${DB_PASS}");
        assertThat(failure(() -> importing(".env", "A=1", false))).hasMessageContaining("no connection");
        assertThat(failure(() -> importing(".env", "A=\"s3cr3t", false))).hasMessageContaining("never closed");
        assertThat(failure(() -> importing(".env", "A=xx\n" + "A=${A}${A}\n".repeat(60), false)))
                .hasMessageContaining("too much text");
        assertThat(failure(() -> importing("a.json", "{\n\"Pwd\": s3cr3t}", false)))
                .hasMessageContaining("line 2");
        assertThat(failure(() -> home.admin().importFile(folder.resolve("absent"), false)))
                .hasMessageContaining("no such file");
        assertThat(home.admin().stored()).isEmpty();
    }

    private String importing(String name, String text, boolean replace) {
        String report = home.admin().importFile(home.write(name, text), replace).toJson();
        assertThat(report).doesNotContain("s3cr3t");
        return report;
    }
}
