package dev.porthole.mcp;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.core.Cancellation;
import dev.porthole.core.Engine;
import dev.porthole.core.PortholeException;
import dev.porthole.core.Verdict;
import dev.porthole.core.app.PortholeApp;
import dev.porthole.core.env.Endpoint;
import dev.porthole.core.env.Environment;
import dev.porthole.core.env.Grants;
import dev.porthole.core.env.Policy;
import dev.porthole.core.names.ObjectName;
import dev.porthole.core.spi.AuditEntry;
import dev.porthole.core.spi.Backups;
import dev.porthole.core.spi.Call;
import dev.porthole.core.spi.Databases;
import dev.porthole.core.spi.Diagnostics;
import dev.porthole.core.spi.Environments;
import dev.porthole.core.spi.Exports;
import dev.porthole.core.spi.Exposure;
import dev.porthole.core.spi.Ports;
import dev.porthole.core.spi.QueryRunner;
import dev.porthole.core.spi.RowSink;
import dev.porthole.core.spi.Scratch;
import dev.porthole.core.spi.Scripts;
import dev.porthole.core.spi.ServerReport;
import dev.porthole.core.spi.SetupPrompt;
import dev.porthole.core.spi.SqlChecker;
import dev.porthole.core.spi.Statistics;
import dev.porthole.core.spi.catalog.Catalog;
import dev.porthole.core.spi.catalog.Kind;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntFunction;

/** The ports behind a Porthole for these tests. Its database echoes the SQL as a row, but for a few words that it obeys. */
final class Backstage implements Databases, Environments, QueryRunner, SqlChecker {
    /** Runs until it is released or cancelled. */
    static final String WAIT = "wait";

    static final String CRASH = "crash";
    static final String EXHAUST = "exhaust";

    /** Fails, with too little heap left for a report of it. */
    static final String EXHAUST_ALL = "exhaust all";

    final List<Environment> environments = new CopyOnWriteArrayList<>(List.of(environment("shop", Grants.NONE)));
    final List<AuditEntry> audit = new CopyOnWriteArrayList<>();
    final CountedScripts scripts = new CountedScripts();
    volatile Duration configDelay = Duration.ZERO;
    final Queue<Error> configErrors = new ConcurrentLinkedQueue<>();
    private final BlockingQueue<Waiting> waiting = new LinkedBlockingQueue<>();

    /** A query that is running. */
    record Waiting(Call call, CompletableFuture<Boolean> wasCancelled) {
        void release() {
            wasCancelled.complete(false);
        }

        void assertCancelled() {
            assertThat(wasCancelled).succeedsWithin(Conversation.PATIENCE).isEqualTo(true);
        }
    }

    static Environment environment(String name, Grants grants) {
        return environment(name, Policy.DEFAULT, grants);
    }

    static Environment environment(String name, Policy policy, Grants grants) {
        Endpoint endpoint = Endpoint.server(Engine.POSTGRES, "db.example.com", null, "sales", "reader");
        return new Environment(name, "The " + name, endpoint, policy, grants);
    }

    static OutOfMemoryError unreportable() {
        return new OutOfMemoryError() {
            @Override
            public StackTraceElement[] getStackTrace() {
                throw this;
            }
        };
    }

    PortholeApp porthole() {
        return new PortholeApp(new Ports(
                this, this, environment -> Optional.empty(), audit::add, () -> new byte[32], SetupPrompt.NOBODY, null));
    }

    Waiting nextWaiting() throws InterruptedException {
        return requireNonNull(waiting.poll(Conversation.PATIENCE.toSeconds(), TimeUnit.SECONDS), "no query began");
    }

    @Override
    public void read(Call call, String sql, List<Object> parameters, int rowLimit, RowSink sink) {
        switch (sql) {
            case WAIT -> await(call);
            case CRASH -> throw new IllegalStateException("password=hunter2");
            case EXHAUST -> throw new OutOfMemoryError("password=hunter2");
            case EXHAUST_ALL ->
                throw new InternalError() {
                    @Override
                    public StackTraceElement[] getStackTrace() {
                        throw unreportable();
                    }
                };
            default -> {}
        }
        sink.begin(List.of(new RowSink.Column("sql", Exposure.REVEALED), new RowSink.Column("limit", Exposure.CLEAR)));
        sink.accept(new Object[] {sql, (long) rowLimit});
    }

    @Override
    public void readAll(Call call, String sql, List<Object> parameters, int rowLimit, IntFunction<RowSink> sinks) {
        read(call, sql, parameters, rowLimit, sinks.apply(0));
    }

    private void await(Call call) {
        Waiting query = new Waiting(call, new CompletableFuture<>());
        Cancellation cancellation = call.caller().cancellation();
        try (Cancellation.Registration unused =
                cancellation.onCancel(() -> query.wasCancelled().complete(true))) {
            waiting.add(query);
            query.wasCancelled().join();
        }
        cancellation.throwIfCancelled();
    }

    @Override
    public List<String> names() {
        LockSupport.parkNanos(configDelay.toNanos());
        Error error = configErrors.poll();
        if (error != null) {
            throw error;
        }
        return environments.stream().map(Environment::name).toList();
    }

    @Override
    public Optional<Environment> find(String name) {
        return environments.stream()
                .filter(environment -> Environment.sameName(environment.name(), name))
                .findFirst();
    }

    @Override
    public String startWithoutLiterals(Engine engine, String sql) {
        return withoutLiterals(engine, sql);
    }

    @Override
    public String withoutLiterals(Engine engine, String sql) {
        return "";
    }

    @Override
    public Positional positional(Engine engine, String sql) {
        return new Positional(sql, List.of());
    }

    @Override
    public Object bindable(Engine engine, Object value, ZoneId zone) {
        return value;
    }

    @Override
    public Optional<List<Object>> retyped(Engine engine, List<Object> parameters, PortholeException failure) {
        return Optional.empty();
    }

    @Override
    public List<String> corrections(Engine engine, String sql, PortholeException failure) {
        return List.of();
    }

    @Override
    public String withoutKeywords(Engine engine, String definition) {
        throw notNeeded();
    }

    @Override
    public List<ObjectName> unlistedObjects(Engine engine, String definition, Listed listed) {
        throw notNeeded();
    }

    @Override
    public String whyUnreadable(Engine engine, Kind kind) {
        throw notNeeded();
    }

    @Override
    public Optional<String> grantToTraceViews(Engine engine) {
        throw notNeeded();
    }

    @Override
    public SqlChecker checker() {
        return this;
    }

    @Override
    public QueryRunner queries() {
        return this;
    }

    @Override
    public long count(Call call, String sql, List<Object> parameters, int result, int columns) {
        throw notNeeded();
    }

    @Override
    public Verdict check(Engine engine, String sql) {
        throw notNeeded();
    }

    @Override
    public Catalog catalog(Call call) {
        throw notNeeded();
    }

    @Override
    public Diagnostics diagnostics() {
        throw notNeeded();
    }

    @Override
    public Statistics statistics() {
        throw notNeeded();
    }

    @Override
    public Scripts scripts() {
        return scripts;
    }

    @Override
    public Exports exports() {
        throw notNeeded();
    }

    @Override
    public Scratch scratch() {
        throw notNeeded();
    }

    @Override
    public String canonicalJson(String text) {
        throw notNeeded();
    }

    @Override
    public Backups backups() {
        throw notNeeded();
    }

    @Override
    public ServerReport test(Call call) {
        throw notNeeded();
    }

    @Override
    public void close() {}

    private static AssertionError notNeeded() {
        return new AssertionError("These tests should not reach this port");
    }
}
