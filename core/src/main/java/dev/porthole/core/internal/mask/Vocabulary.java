package dev.porthole.core.internal.mask;

import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The words that people build column names from, each in the singular. */
final class Vocabulary {
    /**
     * Words that name a kind of data.
     *
     * @param certain false if they have other meanings too, so that only a {@link #FORMS form} may follow them
     */
    record Term(Kind kind, List<String> words, boolean certain) {}

    static final List<Term> TERMS = Stream.of(
                    certain(Kind.EMAIL, "email, mail address, courriel, correo"),
                    doubtful(Kind.EMAIL, "mail"),
                    certain(Kind.PHONE, "phone, fax, msisdn, landline, telefon, telefono, telefone"),
                    doubtful(Kind.PHONE, """
                            mobile, tel, cellular, cell number, mob number, ph number, contact number, caller number, sms number, \
                            whatsapp, home cell, work cell, customer cell, contact cell"""),
                    certain(Kind.SSN, "ssn, social security, soc sec"),
                    doubtful(Kind.SSN, "ss number"),
                    certain(Kind.NATIONAL_ID, """
                            national id, national identity, national identifier, national identification, \
                            national insurance, social insurance, tax id, tax identifier, tax identification, \
                            taxpayer id, government id, passport, driver license, driving license, aadhaar, aadhar, \
                            pesel, personnummer, codice fiscale"""),
                    doubtful(Kind.NATIONAL_ID, """
                            tax number, tax file number, taxpayer number, national number, identity number, id card, \
                            identity card, ni number, nhs number, medicare number, dl number, sin number, sin, tin, \
                            id number, ein, nin, itin, tfn, nino, nric, bsn, cpf, curp, dni, nif"""),
                    certain(Kind.CARD, "credit card, debit card, card number, cc number, cvv, cvc, card security code"),
                    doubtful(Kind.CARD, "pan, ccn, payment card, security code"),
                    certain(Kind.BANK, "iban, bban, bank account, account number, routing number, clabe"),
                    doubtful(Kind.BANK, "sort code, bsb, aba routing"),
                    certain(Kind.PASSWORD, """
                            password, passphrase, passcode, pass hash, security answer, secret answer, \
                            authentication string"""),
                    doubtful(Kind.PASSWORD, "pw, pass, pin, pin code, salt"),
                    certain(Kind.SECRET, """
                            api key, secret key, private key, access key, auth key, encryption key, signing key, \
                            session key, license key, master key, recovery key, activation key, reset key, hmac key, \
                            access token, refresh token, api token, auth token, session token, client secret, \
                            connection string, recovery code, backup code, reset code, verification code, \
                            security stamp, seed phrase, app key, consumer key, client key"""),
                    doubtful(
                            Kind.SECRET,
                            "token, secret, credential, authorization, cookie, jwt, otp, totp, otp code, totp seed, mfa code"),
                    certain(Kind.NAME, """
                            first name, last name, middle name, given name, family name, full name, maiden name, \
                            legal name, birth name, preferred name, surname, forename, nickname, fname, lname, \
                            name first, name last, name on card, cardholder"""),
                    certain(Kind.ADDRESS, "address, street, postal code, post code, zip code, house number"),
                    doubtful(Kind.ADDRESS, "zip"),
                    doubtful(Kind.CITY, "city, town, suburb"),
                    certain(Kind.BIRTHDATE, "birth date, date of birth, birthday, dob"),
                    doubtful(Kind.BIRTHDATE, "birth, born, birth year, birth month, birth day, born on, born at"))
            .flatMap(List::stream)
            .toList();

    /** After a term, these say which one or in what form it is kept: still the data itself. */
    static final Set<String> FORMS = words("""
            number address value text string hash hashed digest encrypted enc crypt cipher ciphertext salt md sha \
            bcrypt plain plaintext raw clear normalized formatted lower masked last four digit e base hex json data \
            list old new current previous primary secondary alt alternate other home work office business personal \
            billing shipping to from cc bcc""");

    /** After a term, these make the column a fact about the data, not the data. */
    static final Set<String> FACTS = words("""
            id uuid guid fk pk sk key ref count cnt total length size type kind category status state flag ind \
            indicator verified confirmed valid validated invalid enabled disabled required allowed active visible \
            public sent delivered opened clicked bounced failed changed updated modified created expired used \
            date time timestamp ts expiry expires expiration exp ttl year month day age attempt retry limit policy \
            strength algorithm algo scheme method format version provider carrier brand issuer network vendor model \
            manufacturer os country region domain host server port name label title subject body content message \
            template campaign preference setting option opt optin optout consent subscription subscribed \
            notification promotion marketing frequency language locale source reason error result response score \
            rate fee price cost amount balance currency duration scope usage description approval queue sequence \
            change set prefix complexity call support bounce hidden signature header thread event channel priority""");

    /** As a first word, these make the column a yes or a no. */
    static final Set<String> QUESTIONS = words("""
            is has can should must allow use want need require send show hide notify receive accept enable no""");

    /** Before a term, these give it another meaning: {@code ip_address}, {@code page_token}, {@code first_pass}. */
    static final Set<String> OTHER_SENSES = words("""
            ip ipv mac web url remote server host wallet contract memory network net inet page pagination \
            continuation sync concurrency prompt completion input output max first second boarding season qa test map \
            gl ledger chart voice direct""");

    /** Whose {@code name} is a person's. */
    static final Set<String> PEOPLE = words("""
            person people user customer client contact employee staff member patient student teacher author actor \
            applicant candidate guest passenger driver owner holder recipient sender subscriber tenant lead buyer \
            payer payee beneficiary manager parent spouse""");

    /** A column with no other word in its name takes its meaning from its table: {@code api_keys.value}. */
    static final Set<String> VAGUE = words("line number address value key hash hashed digest encrypted code");

    /** Words that hold a term and have nothing to do with it. */
    static final Set<String> LOOKALIKES = words("""
            headphone earphone microphone smartphone iphone saxophone xylophone phonetic phoneme voicemail \
            passwordless emailed emailing emailable phoned addressed addressable addressee""");

    /** Every word that run-together names are split into. */
    static final Set<String> ALL = all();

    private Vocabulary() {}

    /** The word that an abbreviation or another spelling stands for. */
    static String standard(String word) {
        return switch (word) {
            case "num", "nr", "nbr", "nmbr" -> "number";
            case "addr", "adr", "addresses" -> "address";
            case "acct", "acc", "acnt" -> "account";
            case "pwd", "passwd", "pswd", "passwrd", "pword", "passwort" -> "password";
            case "telephone", "cellphone", "phn" -> "phone";
            case "eml" -> "email";
            case "licence", "lic" -> "license";
            case "natl", "nat" -> "national";
            case "gov", "govt" -> "government";
            case "cust" -> "customer";
            case "emp" -> "employee";
            case "usr" -> "user";
            case "priv" -> "private";
            case "conn" -> "connection";
            case "str" -> "string";
            case "tkn" -> "token";
            case "dt" -> "date";
            case "nm" -> "name";
            case "cd" -> "code";
            default -> word;
        };
    }

    private static Set<String> all() {
        Set<String> all = new HashSet<>(words("no cell"));
        TERMS.forEach(term -> all.addAll(term.words()));
        List.of(FORMS, FACTS, QUESTIONS, OTHER_SENSES, PEOPLE, VAGUE, LOOKALIKES)
                .forEach(all::addAll);
        return all;
    }

    private static List<Term> certain(Kind kind, String phrases) {
        return terms(kind, phrases, true);
    }

    private static List<Term> doubtful(Kind kind, String phrases) {
        return terms(kind, phrases, false);
    }

    private static List<Term> terms(Kind kind, String phrases, boolean certain) {
        return Arrays.stream(phrases.split(",", -1))
                .map(phrase -> new Term(kind, List.of(phrase.strip().split(" ", -1)), certain))
                .toList();
    }

    private static Set<String> words(String text) {
        return Set.of(text.split(" ", -1));
    }
}
