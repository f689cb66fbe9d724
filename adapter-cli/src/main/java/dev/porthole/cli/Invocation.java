package dev.porthole.cli;

import com.google.inject.Inject;
import com.google.inject.Provider;
import com.google.inject.Singleton;
import dev.porthole.core.Caller;
import dev.porthole.core.app.Admin;
import dev.porthole.core.app.PortholeApp;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** This process's use of Porthole: opened by the first call, cancelled by Ctrl-C, and closed at the end. */
@Singleton
final class Invocation implements AutoCloseable {
    private static final int SECONDS_TO_STOP = 3;

    private final Provider<PortholeApp> provider;
    private final Caller caller = Caller.person("cli");
    private final Lock calling = new ReentrantLock();
    private volatile @Nullable PortholeApp porthole;

    @Inject
    Invocation(Provider<PortholeApp> provider) {
        this.provider = provider;
    }

    <T> T call(Function<PortholeApp, T> call) {
        return call(caller.progress(), call);
    }

    <T> T call(Caller.Progress progress, Function<PortholeApp, T> call) {
        calling.lock();
        try {
            return call.apply(open().as(caller.withProgress(progress)));
        } finally {
            calling.unlock();
        }
    }

    Admin admin() {
        return call(PortholeApp::admin);
    }

    private PortholeApp open() {
        PortholeApp opened = porthole;
        if (opened == null) {
            opened = provider.get();
            porthole = opened;
            Runtime.getRuntime().addShutdownHook(new Thread(this::interrupt, "porthole-interrupt"));
        }
        return opened;
    }

    /** The JVM halts when this returns, so it waits for the call to stop its query and clear up. */
    private void interrupt() {
        caller.cancellation().cancel();
        try {
            if (calling.tryLock(SECONDS_TO_STOP, TimeUnit.SECONDS)) {
                calling.unlock();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        close();
    }

    @Override
    public synchronized void close() {
        PortholeApp opened = porthole;
        if (opened != null) {
            porthole = null;
            opened.close();
        }
    }
}
