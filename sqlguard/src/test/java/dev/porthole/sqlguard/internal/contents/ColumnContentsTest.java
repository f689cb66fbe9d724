package dev.porthole.sqlguard.internal.contents;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.core.env.Policy;
import dev.porthole.core.mask.Kind;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.validator.routines.checkdigit.CheckDigit;
import org.apache.commons.validator.routines.checkdigit.CheckDigitException;
import org.apache.commons.validator.routines.checkdigit.EAN13CheckDigit;
import org.apache.commons.validator.routines.checkdigit.ISBN10CheckDigit;
import org.apache.commons.validator.routines.checkdigit.LuhnCheckDigit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ColumnContentsTest {
    private final Random random = new Random(12);

    private static Finding judge(String... values) {
        return ColumnContents.judge(Policy.DEFAULT, "custmast", "fld01", List.of(values));
    }

    @Test
    void knowsAColumnByMostOfItsValues() {
        Finding finding = judge("4242424242424242", "", " ", "5555555555554444", "n/a");
        assertThat(finding.kind()).isEqualTo(Kind.CARD);
        assertThat(finding.reason()).isEqualTo("its values are card numbers");
    }

    @Test
    void saysThatTextHoldsValues() {
        Finding finding = judge("write to ada@example.org", "or call 202-555-0143", "prefers mornings");
        assertThat(finding.kind()).isNull();
        assertThat(finding.textPaths()).containsExactly(List.of());
        assertThat(finding.reason()).isEqualTo("emails and phone numbers were found in its text");
    }

    @Test
    void givesThePathsOfValuesInJsonThatMayBeCut() {
        Finding finding = judge(
                "{\"plan\": \"pro\", \"to\": [{\"a\": \"ada@example.org\"}], \"n\": 4242424242424242}",
                "{\"plan\": \"pro\", \"note\": \"write to ada@example.org by Fri");
        assertThat(finding.maskedPaths()).isEqualTo(Map.of(List.of("to", "a"), Kind.EMAIL, List.of("n"), Kind.CARD));
        assertThat(finding.textPaths()).containsExactly(List.of("note"));
    }

    @Test
    void keepsNoKeyThatIsAValue() {
        Finding finding = judge("{\"ada@example.org\": {\"a\": \"bob@example.org\"}}");
        assertThat(finding.maskedPaths()).isEmpty();
        assertThat(finding.textPaths()).containsExactly(List.of());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            CARD        | 4222222222222,4007000000027,4012888818888
            BANK        | DE89 3704 0044 0532 0130 00
            BANK        | 021000021,011401533,091000019
            SSN         | 219-09-9999
            EMAIL       | ada@example.org,bob@example.org,+1 202 555 0143
            PHONE       | 612 34 56 78,654 78 56 45,662 27 29 61
            PHONE       | 0612345678,0687654321,0655501432
            PHONE       | 2025550143,4155550188,6175550121,3125550174,9195550163,7025550142,5035550179,2125550100,8085550111,3055550155,6165550124,4045550166,9075550177,7135550133,8015550199,5125550122
            NATIONAL_ID | 529.982.247-25
            NATIONAL_ID | 52998224725,39053344705,1234567890
            NATIONAL_ID | 54362315K,X2482300W
            NATIONAL_ID | 295109912611193,253072B07300470
            NATIONAL_ID | 111222333,123456782,999999990
            NATIONAL_ID | 44051401359,02070803628,90090515836
            NATIONAL_ID | 17291716060,10000000146
            NATIONAL_ID | 36 574 261 809,86 095 742 719
            NATIONAL_ID | 3171011708450001,3273014502900003,5171032311870002
            NATIONAL_ID | 2341 2341 2346,9999 4105 7058,4991 1866 5246
            NATIONAL_ID | 9434765870,4010232137,9434765919,6541003238
            NATIONAL_ID | AB123456C,JG 10 37 59 A,NW908172D
            NATIONAL_ID | 123 456 782,130 692 544,193 456 787
            NATIONAL_ID | 880320-0016,19811218-9876,670919-9530
            NATIONAL_ID | 85073003328,17073003384
            NATIONAL_ID | 76086428-5,12531909-2,11111111-1
            NATIONAL_ID | 131052-308T,010101-123N,111111-111C
            NATIONAL_ID | 7503305044089,8001015009087,9202204720083
            NATIONAL_ID | 756.9217.0769.85
            """)
    void knowsAColumnWhateverItsName(Kind kind, String values) {
        assertThat(judge(values.split(",", -1)).kind()).isEqualTo(kind);
    }

    @Test
    void doubtsWhereTooFewValuesPassToRuleOutChance() {
        assertThat(judge("111222333")).isEqualTo(Finding.NOTHING);
        Finding finding = judge("111222333", "999999990");
        assertThat(finding.kind()).isNull();
        assertThat(finding.doubt()).isEqualTo(Kind.NATIONAL_ID);
        assertThat(finding.reason()).isEqualTo("its values may be national IDs");
    }

    @Test
    void findsNothingInIdsChecksumsAndBarcodes() {
        List<IntFunction<String>> columns = List.of(
                row -> Integer.toString(100_000_000 + row),
                row -> Integer.toString(random.nextInt(100_000_000, 1_000_000_000)),
                row -> Long.toString(random.nextLong(1_000_000_000L, 100_000_000_000L)),
                row -> Long.toString(random.nextLong(4_000_000_000_000_000L, 5_000_000_000_000_000L)),
                row -> Long.toString(1_600_000_000L + random.nextInt(200_000_000)),
                row -> Long.toString(1_600_000_000_000L + random.nextLong(200_000_000_000L)),
                row -> Long.toString((400_000_000_000L + random.nextLong(10_000_000_000L)) << 22),
                row -> "2024-%06d".formatted(random.nextInt(1_000_000)),
                row -> checked(EAN13CheckDigit.EAN13_CHECK_DIGIT, "40" + letters("0123456789", 10)),
                row -> checked(ISBN10CheckDigit.ISBN10_CHECK_DIGIT, "0" + letters("0123456789", 8)),
                row -> checked(LuhnCheckDigit.LUHN_CHECK_DIGIT, "35" + letters("0123456789", 12)),
                row -> new UUID(random.nextLong(), random.nextLong()).toString(),
                row -> letters("0123456789abcdef", 40),
                row -> "top-10-ways-to-" + letters("abcdefgh", 6) + "-in-2024");
        for (IntFunction<String> column : columns) {
            for (int rows : List.of(20, 1_000)) {
                String[] values = IntStream.range(0, rows).mapToObj(column).toArray(String[]::new);
                assertThat(judge(values)).as(values[0]).isEqualTo(Finding.NOTHING);
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            custmast     | fld01       | mixed | 40 | SECRET |
            custmast     | fld01       | mixed | 20 |        | SECRET
            custmast     | external_id | mixed | 40 |        |
            files        | checksum    | mixed | 43 |        |
            oauth_grants | fld01       | mixed | 20 | SECRET |
            users        | hwkey       | hex   | 32 | SECRET |
            blobs        | cache_key   | hex   | 32 |        |
            api_tokens   | hash        | hex   | 64 | SECRET |
            api_tokens   | user_id     | hex   | 32 |        |
            commits      | hash        | hex   | 40 |        |
            commits      | author      | hex   | 40 |        |
            """)
    void judgesRandomValuesWithTheirNamesAsAHint(
            String table, String column, String alphabet, int length, Kind kind, Kind doubt) {
        String letters = alphabet.equals("hex") ? "0123456789abcdef" : "0123456789ghijklmnopqrstuvGHIJKLMNOPQRSTUV";
        List<String> values =
                Stream.generate(() -> letters(letters, length)).limit(3).toList();
        Finding finding = ColumnContents.judge(Policy.DEFAULT, table, column, values);
        assertThat(finding.kind()).isEqualTo(kind);
        assertThat(finding.doubt()).isEqualTo(doubt);
    }

    @Test
    void readsThroughBase64() {
        assertThat(judge(Base64.getEncoder().encodeToString("{\"password\":\"hunter\"}".getBytes(UTF_8)))
                        .kind())
                .isEqualTo(Kind.PASSWORD);
        assertThat(judge(Base64.getEncoder().encodeToString("{\"plan\":\"professional\"}".getBytes(UTF_8)))
                        .kind())
                .isNull();
    }

    @Test
    void givesThePathsOfSensitiveKeys() {
        Finding finding = judge("{\"address\": {\"line1\": \"1 Lane\", \"city\": \"Hobart\"}, \"pin\": 4821}");
        assertThat(finding.maskedPaths())
                .isEqualTo(Map.of(List.of("address", "line1"), Kind.ADDRESS, List.of("pin"), Kind.PASSWORD));
        assertThat(finding.textPaths()).isEmpty();
    }

    @Test
    void fallsBackOnTheWholeTextWhenThereAreTooManyPaths() {
        Finding finding = judge(IntStream.range(0, 300)
                .mapToObj(i -> "{\"k" + i + "\": \"ada@example.org\"}")
                .toArray(String[]::new));
        assertThat(finding.maskedPaths()).hasSize(200);
        assertThat(finding.textPaths()).containsExactly(List.of());
    }

    private String letters(String alphabet, int length) {
        return random.ints(length, 0, alphabet.length())
                .mapToObj(i -> alphabet.substring(i, i + 1))
                .collect(joining());
    }

    private static String checked(CheckDigit check, String digits) {
        try {
            return digits + check.calculate(digits);
        } catch (CheckDigitException e) {
            throw new IllegalArgumentException(e);
        }
    }

    @Test
    void findsNothingOfARevealedKind() {
        Policy policy = Policy.builder().revealColumns("@emails").build();
        assertThat(ColumnContents.judge(policy, "t", "c", List.of("ada@example.org")))
                .isEqualTo(Finding.NOTHING);
    }
}
