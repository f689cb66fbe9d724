package dev.porthole.core.internal;

import dev.porthole.core.Caller;
import dev.porthole.core.ExploreRequest;
import dev.porthole.core.PortholeException;
import dev.porthole.core.admin.Admin;
import dev.porthole.core.answer.Answer;
import dev.porthole.core.internal.connections.Connections;
import dev.porthole.core.internal.connections.EnvironmentFinder;
import dev.porthole.core.internal.diagnose.Explaining;
import dev.porthole.core.internal.diagnose.HealthCheck;
import dev.porthole.core.internal.explore.Exploring;
import dev.porthole.core.internal.explore.MaskReview;
import dev.porthole.core.internal.grants.BackingUp;
import dev.porthole.core.internal.grants.Executing;
import dev.porthole.core.internal.grants.Exporting;
import dev.porthole.core.internal.grants.SavedQueries;
import dev.porthole.core.internal.query.Querying;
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

    public Querying querying() {
        return new Querying(ports);
    }

    public Explaining explaining() {
        return new Explaining(ports);
    }

    public Answer explore(Call call, ExploreRequest request) {
        return switch (request.action()) {
            case HEALTH -> new HealthCheck(ports).check(call, request);
            default -> new Exploring(ports, calls).explore(call, request);
        };
    }

    public MaskReview maskReview() {
        return new MaskReview(ports);
    }

    public SavedQueries savedQueries() {
        return new SavedQueries(ports);
    }

    public Exporting exporting() {
        return new Exporting(ports);
    }

    public Executing executing() {
        return new Executing(ports);
    }

    public BackingUp backingUp() {
        return new BackingUp(ports);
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
