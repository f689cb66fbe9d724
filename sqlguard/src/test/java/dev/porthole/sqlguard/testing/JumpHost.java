package dev.porthole.sqlguard.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** OpenSSH on loopback, known as {@link #NAME}. A wrapper points ssh at its config, as {@code ~/.ssh/config} would. */
public final class JumpHost implements AutoCloseable {
    public static final String NAME = "bastion";

    private final Path folder;
    private final Process sshd;

    /** Starts it in an empty folder, or skips the test. */
    public JumpHost(Path folder) throws IOException {
        this.folder = folder;
        Optional<Path> server = Programs.find("sshd");
        assumeTrue(server.isPresent() && File.separatorChar == '/', "OpenSSH's server is not installed");
        if (Programs.ROOT) {
            Files.createDirectories(Path.of("/run/sshd"));
        }
        int port = Programs.freePort();
        for (String key : List.of("host", "identity")) {
            Programs.run(folder, "ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key);
        }
        Files.writeString(folder.resolve("sshd_config"), """
                ListenAddress 127.0.0.1:%d
                HostKey %2$s/host
                AuthorizedKeysFile %2$s/identity.pub
                PidFile none
                StrictModes no
                UsePAM no
                ForceCommand /bin/false
                LogLevel DEBUG1
                """.formatted(port, folder));
        Files.writeString(
                folder.resolve("known_hosts"),
                "[127.0.0.1]:" + port + " " + Files.readString(folder.resolve("host.pub")));
        Files.writeString(folder.resolve("ssh_config"), """
                Host %3$s
                  IdentityFile %2$s/identity
                Host *
                  HostName 127.0.0.1
                  Port %1$d
                  IdentitiesOnly yes
                  UserKnownHostsFile %2$s/known_hosts
                """.formatted(port, folder, NAME));
        Path wrapper = Files.writeString(
                Files.createDirectory(folder.resolve("bin")).resolve("ssh"),
                "#!/bin/sh\nexec '%s' -F '%s/ssh_config' \"$@\"\n"
                        .formatted(Programs.find("ssh").orElseThrow(), folder));
        assertThat(wrapper.toFile().setExecutable(true)).isTrue();
        sshd = new ProcessBuilder(server.orElseThrow().toString(), "-D", "-e", "-f", folder + "/sshd_config")
                .redirectError(folder.resolve("sshd.log").toFile())
                .start();
        Programs.await("sshd listens", () -> logged("Server listening") > 0);
    }

    /** A {@code PATH} whose ssh knows this host. */
    public String searchPath() {
        return folder.resolve("bin") + File.pathSeparator + System.getenv("PATH");
    }

    /** How many connections it has carried. */
    public long forwarded() {
        return logged("server_request_direct_tcpip");
    }

    private long logged(String words) {
        try {
            return Files.readAllLines(folder.resolve("sshd.log")).stream()
                    .filter(line -> line.contains(words))
                    .count();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        sshd.destroy();
    }
}
