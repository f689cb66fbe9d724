package dev.porthole.core.internal.calls;

import dev.porthole.core.AccessToken;
import dev.porthole.core.Caller;
import dev.porthole.core.PortholeException;
import dev.porthole.core.answer.Fault;
import dev.porthole.core.mask.Masker;
import dev.porthole.core.policy.CallerMemory;
import dev.porthole.core.spi.AuditEntry;
import dev.porthole.core.spi.Call;
import dev.porthole.core.spi.Ports;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What every call on an environment goes through: finding the environment first, and the audit trail last. */
public final class Calls {
    private final Ports ports;
    private final EnvironmentFinder finder;
    private final Map<String, CallerMemory> memories = new ConcurrentHashMap<>();

    public Calls(Ports ports, EnvironmentFinder finder) {
        this.ports = ports;
        this.finder = finder;
    }

    public <T> T run(
            Caller caller,
            String action,
            @Nullable String env,
            @Nullable String database,
            @Nullable String sql,
            Function<Call, T> body) {
        long started = System.nanoTime();
        Call call = null;
        String verdict = Fault.CODE;
        try {
            call = new Call(finder.find(caller, env), database, caller, ports.passwords(), memoryOf(caller));
            call.noteSql(sql);
            call.visibility().requireDatabase(call.database());
            T answer = body.apply(call);
            verdict = "ok";
            return answer;
        } catch (PortholeException failure) {
            verdict = failure.code().id();
            throw call == null ? failure : Masker.withoutValues(call.policy(), failure);
        } finally {
            // A required audit trail that fails throws here, which withholds the answer.
            ports.audit()
                    .record(entry(caller, action, env, call, verdict, Duration.ofNanos(System.nanoTime() - started)));
        }
    }

    /** Only a token tells callers apart: a client can give itself any name. */
    private CallerMemory memoryOf(Caller caller) {
        AccessToken token = caller.token();
        return memories.computeIfAbsent(token == null ? "" : token.name(), name -> new CallerMemory());
    }

    private AuditEntry entry(
            Caller caller,
            String action,
            @Nullable String env,
            @Nullable Call call,
            String verdict,
            Duration duration) {
        AccessToken token = caller.token();
        String tokenName = token == null ? null : token.name();
        if (call == null) {
            return new AuditEntry(
                    caller.client(), tokenName, env, null, null, action, null, List.of(), verdict, null, duration);
        }
        String sql = call.sql();
        return new AuditEntry(
                caller.client(),
                tokenName,
                call.environment().name(),
                call.database(),
                call.endpoint().user(),
                action,
                sql == null ? null : ports.databases().checker().withoutLiterals(call.engine(), sql),
                call.tables(),
                verdict,
                call.rows(),
                duration);
    }
}
