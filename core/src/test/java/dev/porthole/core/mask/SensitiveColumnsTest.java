package dev.porthole.core.mask;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.porthole.core.PortholeException;
import dev.porthole.core.env.Policy;
import dev.porthole.core.names.ObjectName;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SensitiveColumnsTest {
    private static final Policy ALL_KINDS =
            Policy.builder().maskColumns("@names", "@Addresses", "@birthdates").build();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            email      | email Email E_MAIL eMail EMAILADDRESS email_addr billingEmail email2 emails supplieremail
            email      | email_billing NormalizedEmail email_hash mail send_to_email emails.address
            phone      | phone PhoneNumber phoneno tel_no mobile cell_phone HOMEPHONE fax telephone phone_e164
            phone      | phone_evening phone_at_work phones.number customers.cell mobileno phone:bigint contact:Phone
            ssn        | ssn SSN customerSSN empssn socialsecuritynumber ssn_last4 ssn:int
            nationalid | national_id NationalIDNumber tax_id passport_no drivers_licence DriverLicenseNumber
            card       | card_number CardNo ccnum creditcard cvv cvv2:smallint pan credit_cards.number cards.number
            bank       | iban bank_account_number acct_no routing_number BankAccount
            password   | password passwd pwd PasswordHash hashed_password password_digest user_pass PassWord
            password   | rolpassword PasswordSalt pin:int users.hash pwhash encrypted_password
            secret     | token api_key APIKey apikey access_token refreshtoken client_secret private_key token:uuid
            secret     | email_verification_token password_reset_token api_keys.key tokens.value authtoken_token.key
            name       | first_name LastName surname fname customer_name people.name customers.name FULLNAME
            address    | address address2 BillingAddress street postal_code zip:int city address_line_1
            birthdate  | birth_date:date BirthDate:datetime dob date_of_birth:date born:date birthday
            """)
    void knowsAColumnInAnySpelling(String kind, String columns) {
        assertThat(columns.split(" ", -1))
                .allSatisfy(column ->
                        assertThat(kindOf(ALL_KINDS, column)).as(column).contains(kind));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "email_verified emailverified EmailConfirmed is_email_valid has_phone email:boolean email_status email_subject",
                "token_count api_key_prefix tokens:int prompt_tokens token_type token_expires_at next_page_token max_tokens tokenizer",
                "phone_type phonetype PhoneNumberTypeID phone_id headphones microphone phonetic iPhone mobile_app_version",
                "password_changed_at passwordchangedat last_password_change password_reset_at password_policy password:timestamp passwordless",
                "id customer_id email_id:int address_id tax_id:int CreditCardID card_type credit_card_fee:decimal(9,2)",
                "key sort_key primary_key public_key settings.key settings.value content_hash hash order_number orders.number",
                "classname businessname company hotel panel spin compass passenger secretary cell shipping mailbox_size",
                "ip_address mac_address products.name username file_name birth_place num_phones:int ledger.account_number"
            })
    void leavesOrdinaryColumnsAlone(String columns) {
        assertThat(columns.split(" ", -1))
                .allSatisfy(column ->
                        assertThat(kindOf(ALL_KINDS, column)).as(column).isEmpty());
    }

    @Test
    void namesCitiesAndBirthDatesShowUntilTheOwnerAddsThem() {
        assertThat(List.of("first_name", "city", "dob:date", "token_address"))
                .allMatch(column -> kindOf(Policy.DEFAULT, column).isEmpty());
    }

    @Test
    void addressesCoverCitiesButCitiesDoNotCoverStreets() {
        assertThat(kindOf(Policy.DEFAULT, "street")).contains("address");
        assertThat(kindOf(Policy.builder().maskColumns("@cities").build(), "city"))
                .contains("address");
        assertThat(kindOf(Policy.builder().revealColumns("@cities").build(), "street"))
                .contains("address");
        Policy revealed = Policy.builder()
                .maskColumns("@cities")
                .revealColumns("@addresses")
                .build();
        assertThat(List.of("street", "city"))
                .allMatch(column -> kindOf(revealed, column).isEmpty());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "salary",
                "*.SALARY",
                "staff.sal*",
                "dbo.staff.salary",
                "shop.*.*.salary",
                " [dbo].\"staff\".`salary` "
            })
    void aGlobAddsAColumn(String glob) {
        Policy policy = Policy.builder().maskColumns(glob).build();
        assertThat(kindOf(policy, "staff.salary:money")).contains("value");
        assertThat(kindOf(policy, "staff.grade")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"other.salary", "hr.staff.salary", "archive.dbo.staff.salary", "staff"})
    void aGlobForAnotherPlaceDoesNot(String glob) {
        assertThat(kindOf(Policy.builder().maskColumns(glob).build(), "staff.salary"))
                .isEmpty();
    }

    @Test
    void revealingWinsOverEverythingElse() {
        Policy policy = Policy.builder()
                .maskColumns("stores.*")
                .revealColumns("stores.email", "@phones")
                .build();
        assertThat(kindOf(policy, "stores.email")).isEmpty();
        assertThat(kindOf(policy, "people.phone")).isEmpty();
        assertThat(kindOf(policy, "people.email")).contains("email");
        assertThat(new SensitiveColumns(policy).reveals(new ObjectName("shop", "dbo", "stores"), "email", "text"))
                .isTrue();
    }

    @Test
    void nothingIsSensitiveWithMasksOff() {
        assertThat(kindOf(
                        Policy.builder().mask(Policy.Mask.OFF).maskColumns("*").build(), "email"))
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"@name", "", "a..b", "a.b.c.d.e", "[open"})
    void anEntryThatCouldMatchNothingIsAnError(String entry) {
        assertThatThrownBy(() -> SensitiveColumns.validate(
                        Policy.builder().maskColumns(entry).build()))
                .isInstanceOf(PortholeException.class)
                .hasMessageContaining("'" + entry + "' in maskColumns");
    }

    /** Takes {@code [table.]column[:type]}. */
    private static Optional<String> kindOf(Policy policy, String spelling) {
        String[] typed = spelling.split(":", 2);
        int dot = typed[0].indexOf('.');
        ObjectName table = new ObjectName("shop", "dbo", dot < 0 ? "things" : typed[0].substring(0, dot));
        return new SensitiveColumns(policy)
                .kindOf(table, typed[0].substring(dot + 1), typed.length > 1 ? typed[1] : "varchar(80)");
    }
}
