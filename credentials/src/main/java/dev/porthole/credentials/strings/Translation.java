package dev.porthole.credentials.strings;

import static java.util.Objects.requireNonNullElse;

import dev.porthole.core.Engine;
import dev.porthole.core.Engine.Feature;
import dev.porthole.core.env.Secret;
import dev.porthole.core.settings.Address;
import dev.porthole.core.settings.Fields;
import dev.porthole.credentials.strings.Property.Meaning;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns a driver's properties into config keys. Only what is listed here gets through, and the rest is named. */
final class Translation {
    private final Engine engine;
    private final Path folder;
    private final Map<Meaning, Property> unread = new EnumMap<>(Meaning.class);
    private final Map<String, Object> settings = new LinkedHashMap<>();
    private final Set<String> ignored = new LinkedHashSet<>();
    private @Nullable String password;

    private Translation(Engine engine, Path folder) {
        this.engine = engine;
        this.folder = folder;
    }

    static ConnectionString of(Engine engine, List<Property> properties, Path folder) {
        return new Translation(engine, folder).translate(properties);
    }

    private ConnectionString translate(List<Property> properties) {
        for (Property property : properties) {
            if (property.meaning() == Meaning.UNKNOWN) {
                ignore(property);
            } else if (!property.value().isEmpty()) {
                unread.put(property.meaning(), property);
            }
        }
        settings.put("engine", engine.id());
        if (engine.isFile()) {
            file();
        } else {
            server();
            tls();
        }
        if (engine.has(Feature.INTEGRATED_SIGN_IN)) {
            signIn();
        }
        if (engine.has(Feature.AVAILABILITY_GROUPS)) {
            availabilityGroup();
        }
        for (Property property : unread.values()) {
            ignore(property);
        }
        return new ConnectionString(settings, password == null ? null : new Secret(password), List.copyOf(ignored));
    }

    private void file() {
        String path = take(unread.containsKey(Meaning.FILE) ? Meaning.FILE : Meaning.SERVER);
        if (path == null || path.equals(":memory:")) {
            throw ConnectionString.malformed("It names no " + engine.title() + " file.");
        }
        settings.put(
                "path", ConnectionString.absolute(path.replaceFirst("(?i)^\\|DataDirectory\\|[\\\\/]?", ""), folder));
    }

    private void server() {
        String server = take(Meaning.SERVER);
        if (server == null) {
            throw ConnectionString.malformed("It names no server.");
        }
        Address address = Address.parse(server);
        settings.put("host", address.host());
        putIfAny(
                "instance",
                address.instance() == null && engine.has(Feature.NAMED_INSTANCES)
                        ? take(Meaning.INSTANCE)
                        : address.instance());
        putIfAny("port", address.port() == null ? port() : address.port());
        putIfAny("database", take(Meaning.DATABASE));
        putIfAny("user", take(Meaning.USER));
        password = take(Meaning.PASSWORD);
    }

    private @Nullable Integer port() {
        String port = take(Meaning.PORT);
        return port == null ? null : Address.parse("host," + port).port();
    }

    private void tls() {
        String caFile = take(Meaning.CA_FILE);
        boolean trusts = flag(Meaning.TRUST_CERTIFICATE);
        Property mode = unread.remove(unread.containsKey(Meaning.SSL_MODE) ? Meaning.SSL_MODE : Meaning.ENCRYPT);
        String tls = mode == null ? null : tlsMode(mode, caFile != null);
        if (trusts && !"off".equals(tls)) {
            tls = "trust";
        }
        putIfAny("tls", tls);
        // To libpq, "system" means the system's own authorities, as no caFile does here.
        if (caFile != null && !caFile.equals("system")) {
            if (tls == null || tls.equals("verify")) {
                settings.put("caFile", ConnectionString.absolute(caFile, folder));
            } else {
                ignored.add("The certificate file is ignored: the connection string turns verification off.");
            }
        }
    }

    private @Nullable String tlsMode(Property mode, boolean hasCaFile) {
        return switch (Property.plain(mode.value())) {
            case "false", "no", "0", "off", "disable", "disabled", "none", "optional" -> "off";
            case "true", "yes", "1", "on", "mandatory", "verify", "verifyca", "verifyfull", "verifyidentity" ->
                "verify";
            case "require", "required" -> hasCaFile ? "verify" : "trust";
            case "trust", "noverify", "skipverify" -> "trust";
            case "strict" -> {
                ignored.add(mode.name() + "=strict is taken as tls verify, without TDS 8.");
                yield "verify";
            }
            case "allow", "prefer", "preferred" -> {
                ignored.add(mode.name() + " is ignored: Porthole falls back to plain text only on loopback.");
                yield null;
            }
            default -> throw ConnectionString.malformed(mode.name() + " has a value that Porthole does not know.");
        };
    }

    private void signIn() {
        String scheme = Property.plain(requireNonNullElse(take(Meaning.AUTHENTICATION), ""));
        boolean integrated = flag(Meaning.INTEGRATED);
        String token = take(Meaning.ACCESS_TOKEN);
        if (token != null) {
            password = token;
            settings.put("auth", "token");
        } else if (scheme.startsWith("activedirectory")) {
            password = null;
            settings.put("auth", "token");
            ignored.add(
                    "Authentication, and any password for it, is ignored: for Entra ID, add a passwordCommand that prints a token.");
        } else if (scheme.equals("ntlm") || scheme.equals("javakerberos")) {
            settings.put("auth", scheme.equals("ntlm") ? "ntlm" : "kerberos");
        } else if (integrated) {
            settings.put("auth", "windows");
        } else if (!List.of("", "sqlpassword", "notspecified", "nativeauthentication")
                .contains(scheme)) {
            ignored.add("Authentication is ignored: Porthole does not know that way to sign in.");
        }
        if (settings.containsKey("user") && unread.containsKey(Meaning.DOMAIN)) {
            settings.put("user", take(Meaning.DOMAIN) + "\\" + settings.get("user"));
            settings.putIfAbsent("auth", "ntlm");
        }
    }

    private void availabilityGroup() {
        if ("ReadOnly".equalsIgnoreCase(take(Meaning.INTENT))) {
            settings.put("readIntent", true);
        }
        if (flag(Meaning.MULTI_SUBNET)) {
            settings.put("multiSubnetFailover", true);
        }
    }

    private boolean flag(Meaning meaning) {
        Property property = unread.remove(meaning);
        return property != null
                && (property.value().equalsIgnoreCase("SSPI") || Fields.flag(property.name(), property.value()));
    }

    private @Nullable String take(Meaning meaning) {
        Property property = unread.remove(meaning);
        return property == null ? null : property.value();
    }

    private void putIfAny(String key, @Nullable Object value) {
        if (value != null) {
            settings.put(key, value);
        }
    }

    private void ignore(Property property) {
        ignored.add(property.name() + " is ignored: Porthole has no such setting for " + engine.title() + ".");
    }
}
