package dev.porthole.core.internal;

import dev.porthole.core.Caller;
import dev.porthole.core.ExploreRequest;
import dev.porthole.core.PortholeException;
import dev.porthole.core.admin.Admin;
import dev.porthole.core.answer.Answer;
import dev.porthole.core.internal.calls.Calls;
import dev.porthole.core.internal.calls.EnvironmentFinder;
import dev.porthole.core.internal.connections.Connections;
import dev.porthole.core.internal.diagnose.ExplainService;
import dev.porthole.core.internal.diagnose.HealthCheck;
import dev.porthole.core.internal.diagnose.MaskReview;
import dev.porthole.core.internal.explore.ExploreService;
import dev.porthole.core.internal.grants.BackupService;
import dev.porthole.core.internal.grants.ExecuteService;
import dev.porthole.core.internal.grants.ExportService;
import dev.porthole.core.internal.grants.SavedQueries;
import dev.porthole.core.internal.query.QueryService;
import dev.porthole.core.spi.Call;
import dev.porthole.core.spi.Ports;

/** Builds the use cases from the ports. Each is made when it is first needed, so that start-up loads none of them. */
public final class UseCases {
    private final Ports ports;
    private final EnvironmentFinder finder;
    private final Calls calls;

    public UseCases(Ports ports) {
        this.ports = ports;
        this.finder = new EnvironmentFinder(ports);
        this.calls = new Calls(ports, finder);
    }

    public Ports ports() {
        return ports;
    }

    public EnvironmentFinder finder() {
        return finder;
    }

    public Calls calls() {
        return calls;
    }

    public QueryService querying() {
        return new QueryService(ports);
    }

    public ExplainService explaining() {
        return new ExplainService(ports);
    }

    public Answer explore(Call call, ExploreRequest request) {
        return switch (request.action()) {
            case HEALTH -> new HealthCheck(ports).check(call, request);
            default -> new ExploreService(ports, calls).explore(call, request);
        };
    }

    public MaskReview maskReview() {
        return new MaskReview(ports);
    }

    public SavedQueries savedQueries() {
        return new SavedQueries(ports);
    }

    public ExportService exporting() {
        return new ExportService(ports);
    }

    public ExecuteService executing() {
        return new ExecuteService(ports);
    }

    public BackupService backingUp() {
        return new BackupService(ports);
    }

    public Connections connections() {
        return new Connections(ports, finder, calls);
    }

    public Admin admin(Caller caller) {
        if (caller.origin() != Caller.Origin.PERSON) {
            throw PortholeException.notAllowed("Only a person can manage connections.", "Use the porthole command.");
        }
        return new Admin(ports, caller);
    }
}
