package dev.porthole.core.mask;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import dev.porthole.core.env.Policy;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ValueScannerTest {
    private final ValueScanner scanner = new ValueScanner(Policy.DEFAULT);

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            email | ada@example.org
            email | o'brien.a+tag@mail.example.co.uk
            email | stanisław.wójcik@example.pl
            email | 2025550143@163.com
            email | 202-555-0143@sms.example.com
            email | ada\\u0040example.org
            email | ada\\\\u0040example.org
            email | ada%40example.org
            email | ada&#64;example.org
            phone | +1 202 555 0143
            phone | +12025550143
            phone | \\u002B442079460958
            phone | +44 (0)20 7946 0958
            phone | (+44) 20 7946 0958
            phone | +55 (12) 3923-5555
            phone | +33.1.42.68.53.00
            phone | (202) 555-0178
            phone | (202)555-0178
            phone | 202-555-0178
            phone | 202.555.0178
            phone | 202 555 0178
            phone | 202–555–0178
            phone | 1-800-555-0178
            phone | 1 (780) 555-0187
            phone | 020 7946 0958
            phone | 07700 900123
            phone | 0491 570 156
            phone | (02) 5550 1234
            phone | 01 99 00 53 00
            ssn   | 219-09-9999
            ssn   | 078 05 1120
            card  | 4111 1111 1111 1111
            card  | 4111-1111-1111-1111
            card  | 5555555555554444
            card  | 2223003122003222
            card  | 3782 822463 10005
            card  | 378282246310005
            card  | 30569309025904
            card  | 6011111111111117
            bank  | DE89370400440532013000
            bank  | GB82 WEST 1234 5698 7654 32
            bank  | gb82west12345698765432
            bank  | NO93 8601 1117 947
            """)
    void replacesAValueInPlaceWhereverItStands(String kind, String value) {
        for (String frame : List.of(
                "~",
                "see ~.",
                "(~), then",
                "{\"a\":\"x\\n~\\t\"}",
                "<a>~</a>",
                "请用~谢谢",
                "N'~'",
                "2024-03-10T02:30:00 ~",
                "2024-03-10 ~",
                "2024-03-10T02:30:00,~",
                "a,~,b",
                "100% ~")) {
            assertThat(scanner.clean(frame.replace("~", value))).isEqualTo(frame.replace("~", "<" + kind + ":masked>"));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            {"homePhone":"2025550143"}            | {"homePhone":"<phone:masked>"}
            {"ssn": 219099999, "n": 219099999}    | {"ssn": "<ssn:masked>", "n": 219099999}
            [4111111111111111]                    | ["<card:masked>"]
            call me at 555-0143                   | call me at <phone:masked>
            card 4222222222222                    | card <card:masked>
            4111 1111 1111 1111 123 12/29         | <card:masked> 123 12/29
            qty 2 4111111111111111                | qty 2 <card:masked>
            202-555-0178x12                       | <phone:masked>x12
            202-555-0178 202-555-0179             | <phone:masked> <phone:masked>
            +1 202 555 0143 2024-01-01            | <phone:masked> 2024-01-01
            a@example.org;b@example.org           | <email:masked>;<email:masked>
            SSN-219-09-9999                       | SSN-<ssn:masked>
            """)
    void readsWhatIsAroundAValue(String text, String shown) {
        assertThat(scanner.clean(text)).isEqualTo(shown);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2024-03-10",
                "2024-03-10T02:30:00.123456+05:30",
                "2024-03-10 02:30:00 +0530",
                "01-02-2024 10:30",
                "01.02.2024",
                "03/10/2024",
                "20240310023000",
                "1710037800123",
                "1 day 02:03:04",
                "10.0.19041.1234",
                "1.0.0+20130313144700",
                "lodash@4.17.21",
                "pkg@1.0.0-beta.rc",
                "logo@2x.png",
                "git@example.com:team/app.git",
                "root@localhost",
                "reader@10.0.0.1",
                "LIKE '%@example.com'",
                "@ada said",
                "192.168.100.200",
                "2001:db8::8a2e:370:7334",
                "550e8400-e29b-41d4-a716-446655440000",
                "41111111-1111-1111-1111-111111111111",
                "d41d8cd98f00b204e9800998ecf8427e",
                "1,234,567.89",
                "+1234567.89",
                "1 234 567 890",
                "-4111111111111111.25",
                "0.4111111111111111",
                "1.5e+1234567890",
                "+40.7127753, -74.0059728",
                "+40.7128-074.0060",
                "POINT(202.555 1234)",
                "2024-000123",
                "ORD-202-555-0143",
                "order 202-555-0143",
                "112-1234567-1234567",
                "978-0-306-40615-7",
                "4006381333931",
                "4111111111111112",
                "9223372036854775807",
                "1234567890",
                "02134-1234",
                "100 200 300 4000 5000",
                "call on 2024-03-10",
                "DE89370400440532013001",
                "000-00-0000",
                "{\"last_call_at\":1710037800}",
                "0x4111111111111111",
                "C:\\temp\\new"
            })
    void leavesOrdinaryDataAlone(String text) {
        assertThat(scanner.clean(text)).isSameAs(text);
        assertThat(scanner.clean("see " + text + " here")).isEqualTo("see " + text + " here");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            prefers mornings, write to yvkqpzrm@ex | prefers mornings, write to <masked>
            prefers mornings, write to yvkq        | prefers mornings, write to <masked>
            ada@example.org or +1 (202) 55         | <email:masked> or <masked>
            ~paid with 4111 1111 1111 ~            | paid with <masked>
            paid with 4111 1111 1111 1111          | paid with <masked>
            send it to GB82 WEST 1234 5            | send it to <masked>
            {"plan":"pro","seats":3,"to":"ada      | {"plan":"pro","seats":3,"to":"<masked>
            {"plan":"pro","to":20255               | {"plan":"pro","to":<masked>
            red,green,ada&#64;exam                 | red,green,<masked>
            ~prefers mornings, ~                   | ~prefers mornings, ~
            """)
    void neverShowsTheBeginningOfAValueThatWasCut(String text, String shown) {
        assertThat(scanner.cleanCut(text)).isEqualTo(shown);
    }

    @Test
    void masksABinaryValueWholeWhenItHoldsOneAsText() {
        String text = "x ".repeat(4_090) + "write to ada@example.org";
        assertThat(scanner.clean("0x" + HexFormat.of().formatHex(text.getBytes(UTF_8))))
                .isEqualTo("<email:masked>");
        assertThat(scanner.clean("0x" + HexFormat.of().formatHex(text.getBytes(UTF_16LE))))
                .isEqualTo("<email:masked>");
    }

    @Test
    void readsThroughTheHexThatAnEngineMakesOfAText() {
        String hex = HexFormat.of().withUpperCase().formatHex("write to ada@example.org".getBytes(UTF_8));
        assertThat(scanner.clean(hex)).isEqualTo("<email:masked>");
        assertThat(scanner.clean("\\x" + hex)).isEqualTo("<email:masked>");
        assertThat(scanner.clean(hex.substring(0, 24))).isEqualTo(hex.substring(0, 24));
    }

    @Test
    void leavesRandomIdentifiersAlone() {
        Random random = new Random(5);
        for (int i = 0; i < 20_000; i++) {
            UUID id = new UUID(random.nextLong(), random.nextLong());
            String hex = id.toString().replace("-", "");
            for (String text :
                    List.of(id.toString(), "id " + id, hex, "0x" + hex, Double.toString(random.nextDouble() * 1000))) {
                assertThat(scanner.clean(text)).isSameAs(text);
            }
        }
    }

    @Test
    void letsARevealedKindThrough() {
        assertThat(new ValueScanner(Policy.builder().revealColumns("@emails").build())
                        .clean("a@example.org 219-09-9999"))
                .isEqualTo("a@example.org <ssn:masked>");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "1",
                "1 ",
                "1-",
                "a@",
                "a.",
                "@a.",
                "\\",
                "%4",
                "&#",
                "DE89 ",
                "+1",
                "a@b.cc ",
                "1234567a",
                "[",
                "{\"a\":",
                "\" '",
                "pin:",
                "pin=",
                "email=",
                "a://b:",
                "<a>",
                "<a b='",
                "</a",
                "- ",
                "a:\n ",
                "a:1:{i:0;",
                "s:99999:\"\";",
                "eyJ-",
                "-----BEGIN ",
                "is 1 ",
                "%25",
                "\\\"",
                "value=1 ",
                "$1$ ",
                "\n"
            })
    void getsThroughHalfAMegabyteOfAnyPattern(String unit) {
        String text = unit.repeat(500_000 / unit.length()) + " ada@example.org";
        assertThat(assertTimeoutPreemptively(Duration.ofMinutes(1), () -> scanner.clean(text)))
                .endsWith(":masked>");
    }
}
