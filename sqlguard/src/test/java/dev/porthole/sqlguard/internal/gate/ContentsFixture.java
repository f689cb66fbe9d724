package dev.porthole.sqlguard.internal.gate;

import static java.util.stream.Collectors.joining;

import dev.porthole.core.Engine;
import dev.porthole.sqlguard.testing.TestDatabase;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Tables whose names do not tell what they hold, beside those of {@link PrivacyFixture}. Every detail is invented. */
final class ContentsFixture {
    static final String BCRYPT = "$2y$10$" + "MadeUpSaltMadeUpSaltMu" + "MadeUpHashMadeUpHashMadeUpHash0";

    private static final String TOKEN =
            "eyJhbGciOiJIUzI1NiJ9" + ".eyJzdWIiOiJtYWRldXAifQ." + "MadeUpSignature" + "0".repeat(28);
    private static final List<String> SECRETS = List.of(
            "2025550178",
            "tr0ub4",
            "x4410982",
            "invented lane",
            "madeup",
            "219099999",
            "inventedseed",
            "invented9pw",
            "qwzxkv",
            "4242424242",
            "529.982");

    private ContentsFixture() {}

    static void create(TestDatabase database) {
        Engine engine = database.engine();
        PrivacyFixture.create(database);
        String members =
                IntStream.rangeClosed(1, 60).mapToObj(ContentsFixture::member).collect(joining(", "));
        String domain = switch (engine) {
            case POSTGRES -> "split_part(email, '@', 2)";
            case MYSQL -> "substring_index(email, '@', -1)";
            case SQLSERVER -> "substring(email, charindex('@', email) + 1, 99)";
            case SQLITE -> "substr(email, instr(email, '@') + 1)";
        };
        database.run(
                "CREATE TABLE members (id int PRIMARY KEY, email varchar(80), phone varchar(30), pin varchar(6))",
                "INSERT INTO members VALUES " + members,
                "CREATE VIEW member_domains AS SELECT " + domain + " AS domain FROM members",
                "CREATE VIEW reshaped AS SELECT replace(notes, '@', ' at ') AS remark FROM people",
                "CREATE TABLE profiles (id int, meta " + (engine == Engine.POSTGRES ? "jsonb" : "varchar(900)") + ")",
                """
                INSERT INTO profiles VALUES (1, '{"plan": "pro", "seats": 3, "phone": "2025550178", "password": "Tr0ub4dor", \
                "passport_no": "X4410982", "api": {"key": "qwzxkv1234", "name": "main"}, "address": {"line1": "12 Invented Lane", "city": "Hobart"}, \
                "orders": [{"sku": "a-1", "note": "tell qwzxkv@example.org"}], "auth": {"access_token": "%s"}}')""".formatted(TOKEN),
                "CREATE TABLE usermeta (user_id int, meta_key varchar(99), meta_value varchar(900))",
                """
                INSERT INTO usermeta VALUES (1, 'admin_color', 'sunrise'), (1, 'billing_phone', '2025550178'), \
                (1, 'seats', '3'), (1, 'ssn', '219099999'), (1, '_two_factor_totp_key', 'INVENTEDSEED')""",
                "CREATE TABLE events (id int, body varchar(900))",
                """
                INSERT INTO events VALUES (1, 'Authorization: Bearer %s'), (2, 'changed to %s'), \
                (3, 'Server=db;User Id=sa;Password=Invented9pw;'), (4, 'nightly import finished')""".formatted(TOKEN, BCRYPT),
                "CREATE TABLE custmast (fld02 bigint, fld03 varchar(80), fld04 varchar(14), fld05 varchar(13))",
                """
                INSERT INTO custmast VALUES (4242424242424242, '%1$s', '529.982.247-25', '4006381333931'), \
                (5555555555554444, '%1$s', '123.456.789-09', '5901234123457'), \
                (4012888888881881, '%1$s', '111.444.777-35', '4012345678901')""".formatted(BCRYPT));
    }

    private static String member(int id) {
        String email =
                "%s%d@example.%s".formatted(id > 50 ? "user" : "User", id % 50, id % 50 % 3 == 0 ? "org" : "com");
        String phone = id % 10 == 0
                ? "NULL"
                : id % 11 == 0 ? "''" : "'" + (id % 2 == 0 ? "+1 202 555 0" : "+44 7700 900") + (100 + id) + "'";
        return "(%d, '%s', %s, '%s')".formatted(id, email, phone, id % 7 == 0 ? "" : 1000 + id);
    }

    /** The sensitive values that a text holds, as they are or reversed. */
    static List<String> leaksIn(String text) {
        String lower = text.toLowerCase(Locale.ROOT);
        return Stream.concat(
                        PrivacyFixture.leaksIn(text).stream(),
                        SECRETS.stream()
                                .filter(secret ->
                                        lower.contains(secret) || lower.contains(new StringBuilder(secret).reverse())))
                .toList();
    }
}
