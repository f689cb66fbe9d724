package dev.porthole.sqlguard.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.porthole.core.Engine;
import dev.porthole.core.Porthole;
import dev.porthole.core.app.PortholeApp;
import dev.porthole.core.env.Endpoint;
import dev.porthole.core.env.Environment;
import dev.porthole.core.env.Grants;
import dev.porthole.core.env.Policy;
import dev.porthole.sqlguard.testing.TestServer.Superuser;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A database of a test's own, with a login that may do anything and one that may only {@code SELECT}. */
public final class TestDatabase implements AutoCloseable {
    /** The name of the environment that {@link #porthole} serves. */
    public static final String ENV = "db";

    /** The reader's password, with the marks that break careless connection strings. */
    public static final String READER_PASSWORD = "p@ss;W/rd#=1";

    private static final Pattern SINCE_MYSQL_8 = Pattern.compile(
            "\\bWITH (?!ROLLUP)|\\bOVER\\b|JSON_TABLE|INTERSECT|EXCEPT|regexp_replace|AS DOUBLE|HISTOGRAM|SELECT 1 AS a WHERE");
    private static final Pattern SINCE_POSTGRES_14 = Pattern.compile("\\w\\['|\\bCYCLE\\b|pg_backend_memory_contexts");

    private final Engine engine;
    private final String name;
    private final Superuser superuser;
    private final Path file;
    private final Connection connection;
    private final List<Porthole> opened = new CopyOnWriteArrayList<>();

    /** Who Porthole signs in as. In SQLite they are the same. */
    public enum Login {
        OWNER,
        READER
    }

    private TestDatabase(Engine engine, String name, Superuser superuser, Path file) {
        this.engine = engine;
        this.name = name;
        this.superuser = superuser;
        this.file = file;
        this.connection = connect();
    }

    static TestDatabase sqlite() {
        TestDatabase database = new TestDatabase(
                Engine.SQLITE, "main", null, Programs.newFolder().resolve("test.db"));
        database.run("PRAGMA synchronous = OFF", "PRAGMA user_version = 1");
        return database;
    }

    static TestDatabase on(Superuser superuser) {
        return on(superuser, "");
    }

    static TestDatabase on(Superuser superuser, String options) {
        String name = "t" + UUID.randomUUID().toString().substring(0, 8);
        onServer(superuser, "CREATE DATABASE " + name + " " + options);
        TestDatabase database = new TestDatabase(superuser.engine(), name, superuser, null);
        database.createReader();
        return database;
    }

    private void createReader() {
        String reader = user(Login.READER);
        switch (engine) {
            case POSTGRES ->
                run(
                        "CREATE ROLE %s LOGIN PASSWORD '%s'".formatted(reader, READER_PASSWORD),
                        "ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO " + reader,
                        "ALTER DEFAULT PRIVILEGES GRANT USAGE ON SCHEMAS TO " + reader);
            case MYSQL ->
                run(
                        "CREATE USER %s IDENTIFIED BY '%s'".formatted(reader, READER_PASSWORD),
                        "GRANT SELECT ON %s.* TO %s".formatted(name, reader));
            case SQLSERVER ->
                run(
                        "CREATE LOGIN %s WITH PASSWORD = '%s'".formatted(reader, READER_PASSWORD),
                        "CREATE USER %1$s FOR LOGIN %1$s".formatted(reader),
                        isBabelfish()
                                ? "GRANT SELECT ON SCHEMA::dbo TO " + reader
                                : "ALTER ROLE db_datareader ADD MEMBER " + reader);
            case SQLITE -> {}
        }
    }

    public Engine engine() {
        return engine;
    }

    public String name() {
        return name;
    }

    public boolean isBabelfish() {
        return engine == Engine.SQLSERVER && "1".equals(value("SELECT CAST(SERVERPROPERTY('Babelfish') AS int)"));
    }

    /** The first number of the server's version. */
    public int majorVersion() {
        try {
            return connection.getMetaData().getDatabaseMajorVersion();
        } catch (SQLException error) {
            throw new AssertionError(error);
        }
    }

    public boolean isMySql5() {
        return engine == Engine.MYSQL && majorVersion() == 5;
    }

    /** False if the server is older than something that this text uses. */
    public boolean understands(String sql) {
        return !(isMySql5() && SINCE_MYSQL_8.matcher(sql).find())
                && !(engine == Engine.POSTGRES
                        && majorVersion() < 14
                        && SINCE_POSTGRES_14.matcher(sql).find());
    }

    /** A new connection as the owner, with no protection of Porthole's, for the caller to close. */
    public Connection connect() {
        try {
            return engine == Engine.SQLITE
                    ? DriverManager.getConnection("jdbc:sqlite:" + file)
                    : superuser.connect(name);
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
    }

    /** Runs each text as the owner. On SQL Server each is a batch, so a view needs one of its own. */
    public void run(String... statements) {
        for (String sql : statements) {
            try (Statement statement = connection.createStatement()) {
                if (engine == Engine.SQLITE) {
                    statement.executeUpdate(sql);
                } else {
                    boolean rows = statement.execute(sql);
                    while (rows || statement.getUpdateCount() != -1) {
                        rows = statement.getMoreResults();
                    }
                }
            } catch (SQLException e) {
                throw new AssertionError(sql, e);
            }
        }
    }

    /** Makes the table {@code digits}, whose {@code n} counts from 0. Joined with itself, it fills a large table. */
    public void createDigits(int count) {
        run(
                "CREATE TABLE digits (n int PRIMARY KEY)",
                IntStream.range(0, count)
                        .mapToObj(n -> "(" + n + ")")
                        .collect(joining(",", "INSERT INTO digits VALUES ", "")));
    }

    /** The rows of a query as text, read as the owner. */
    public List<List<String>> rows(String sql) {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            List<List<String>> rows = new ArrayList<>();
            while (result.next()) {
                List<String> row = new ArrayList<>();
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    row.add(result.getString(column));
                }
                rows.add(row);
            }
            return rows;
        } catch (SQLException e) {
            throw new AssertionError(sql, e);
        }
    }

    public String value(String sql) {
        return rows(sql).get(0).get(0);
    }

    public String user(Login login) {
        return login == Login.OWNER ? superuser.user() : name + "_reader";
    }

    public String password(Login login) {
        return login == Login.OWNER && superuser != null ? superuser.password() : READER_PASSWORD;
    }

    public Endpoint endpoint(Login login) {
        return engine == Engine.SQLITE
                ? Endpoint.sqlite(file)
                : Endpoint.server(engine, superuser.host(), superuser.port(), name, user(login));
    }

    /** What {@code PORTHOLE_<ENV>_URL} takes, password included. */
    public String url(Login login) {
        return engine == Engine.SQLITE
                ? "sqlite:" + file
                : "%s://%s:%s@%s:%d/%s"
                        .formatted(
                                engine.id(),
                                user(login),
                                URLEncoder.encode(password(login), UTF_8),
                                superuser.host(),
                                superuser.port(),
                                name);
    }

    public Environment environment(String environmentName, Login login, Policy policy, Grants grants) {
        return new Environment(environmentName, null, endpoint(login), policy, grants);
    }

    /** A Porthole with this database as {@link #ENV}. It is closed with the database. */
    public Porthole porthole(Login login, Policy policy) {
        return porthole(login, environment(ENV, login, policy, Grants.NONE));
    }

    /** A Porthole for environments that all take this login's password. It is closed with the database. */
    public Porthole porthole(Login login, Environment... environments) {
        Porthole porthole = new PortholeApp(TestPorts.of(() -> password(login), environments));
        opened.add(porthole);
        return porthole;
    }

    @Override
    public void close() {
        opened.forEach(Porthole::close);
        try {
            connection.close();
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
        switch (engine) {
            case SQLITE -> Programs.delete(file.getParent());
            case SQLSERVER -> Programs.await(name + " is dropped", this::dropFromSqlServer);
            // These servers are thrown away whole.
            case POSTGRES, MYSQL -> {}
        }
    }

    /** The server refuses until it has noticed that every session is gone. */
    private boolean dropFromSqlServer() {
        try {
            onServer(superuser, "DROP DATABASE IF EXISTS " + name);
            onServer(superuser, "DROP LOGIN " + user(Login.READER));
            return true;
        } catch (AssertionError inUse) {
            return false;
        }
    }

    private static void onServer(Superuser superuser, String sql) {
        String system = switch (superuser.engine()) {
            case SQLSERVER -> "master";
            case POSTGRES -> "postgres";
            case MYSQL, SQLITE -> "";
        };
        try (Connection server = superuser.connect(system);
                Statement statement = server.createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw new AssertionError(sql, e);
        }
    }
}
