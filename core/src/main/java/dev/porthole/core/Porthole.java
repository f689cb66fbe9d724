package dev.porthole.core;

import dev.porthole.core.admin.Admin;
import dev.porthole.core.answer.Answer;
import dev.porthole.core.answer.QueryAnswer;
import dev.porthole.core.env.Environment;
import dev.porthole.core.internal.UseCases;
import dev.porthole.core.spi.Call;
import dev.porthole.core.spi.Ports;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The front door. It is safe to share between threads, every call is audited, and every failure is a
 * {@link PortholeException}.
 */
public final class Porthole implements AutoCloseable {
    private final UseCases useCases;
    private final @Nullable Caller caller;

    public Porthole(Ports ports) {
        this(new UseCases(ports), null);
    }

    private Porthole(UseCases useCases, @Nullable Caller caller) {
        this.useCases = useCases;
        this.caller = caller;
    }

    /** The same Porthole, whose calls are made for {@code who} and can be cancelled through it. */
    public Porthole as(Caller who) {
        return new Porthole(useCases, who);
    }

    /** Says whether a statement only reads, and what it reads. It needs no database. */
    public Verdict check(Engine engine, String sql) {
        return useCases.ports().databases().checker().check(engine, sql);
    }

    /** Runs one read-only statement with the default caps, binding {@code parameters} to its {@code ?} marks. */
    public QueryAnswer query(String env, String sql, @Nullable Object... parameters) {
        return query(QueryRequest.of(env, sql, parameters));
    }

    public QueryAnswer query(QueryRequest request) {
        return run(
                "query",
                request.env(),
                request.database(),
                request.sql(),
                call -> useCases.querying().query(call, request));
    }

    /** The engine's estimated plan for a query, which is not run. */
    public Answer explain(QueryRequest request) {
        return run(
                "explain",
                request.env(),
                request.database(),
                request.sql(),
                call -> useCases.explaining().explain(call, request));
    }

    public Answer explore(ExploreRequest request) {
        return run(
                request.action().id(),
                request.env(),
                request.database(),
                null,
                call -> useCases.explore(call, request));
    }

    /**
     * Each masked or partly masked column of a database with its kind and the reason, and then the doubtful ones. It
     * samples every table, reports its progress to the caller, and holds no value.
     *
     * @param database null for the environment's own
     */
    public Answer masks(String env, @Nullable String database) {
        return run("masks", env, database, null, call -> useCases.maskReview().review(call));
    }

    /** Runs one of an environment's saved queries. */
    public QueryAnswer savedQuery(String env, String name, Map<String, @Nullable Object> arguments) {
        return run(
                "saved:" + name,
                env,
                null,
                null,
                call -> useCases.savedQueries().run(call, name, arguments));
    }

    /** Streams a query's whole result to {@code out}, and says how much that was. */
    public Answer export(ExportRequest request, Appendable out) {
        return runLasting(
                "export",
                request.env(),
                request.database(),
                request.sql(),
                call -> useCases.exporting().export(call, request, out));
    }

    /** Runs any statements, where the environment grants {@code write}. */
    public Answer execute(ExecuteRequest request) {
        return runLasting(
                "execute",
                request.env(),
                null,
                request.sql(),
                call -> useCases.executing().execute(call, request));
    }

    /** Makes a backup, where the environment grants {@code backupDir}. */
    public Answer backup(BackupRequest request) {
        return runLasting(
                "backup",
                request.env(),
                null,
                null,
                call -> useCases.backingUp().backup(call, request));
    }

    /** The environments that the caller may use, less any whose settings are broken. */
    public List<Environment> environments() {
        return useCases.finder().visibleTo(caller());
    }

    /** The settings of one environment or of all, with where each comes from. It connects to nothing. */
    public Answer status(@Nullable String env) {
        return useCases.connections().status(caller(), env);
    }

    /** Connects to one environment and reports on it; with none named, to each, with a field {@code ok} for all. */
    public Answer test(@Nullable String env) {
        return useCases.connections().test(caller(), env);
    }

    /** Opens the setup page with these non-secret settings filled in, for a person to decide. */
    public Answer configure(@Nullable String env, Map<String, Object> settings) {
        return useCases.connections().configure(caller(), env, settings);
    }

    /** Opens the setup page at the removal of one environment or of all, for a person to decide. */
    public Answer logout(@Nullable String env) {
        return useCases.connections().logout(caller(), env);
    }

    /** What only a person may do with the stored connections, tokens and audit trail. */
    public Admin admin() {
        return useCases.admin(caller());
    }

    /** Stops what is running, and closes every connection and tunnel. */
    @Override
    public void close() {
        useCases.ports().databases().close();
    }

    private <T> T run(
            String action,
            @Nullable String env,
            @Nullable String database,
            @Nullable String sql,
            Function<Call, T> body) {
        return useCases.calls().run(caller(), action, env, database, sql, body);
    }

    /** For calls whose effects cannot be withheld afterwards, should the audit trail turn out to be unwritable. */
    private <T> T runLasting(
            String action,
            @Nullable String env,
            @Nullable String database,
            @Nullable String sql,
            Function<Call, T> body) {
        useCases.ports().audit().requireReady();
        return run(action, env, database, sql, body);
    }

    private Caller caller() {
        return caller == null ? Caller.person("library") : caller;
    }
}
