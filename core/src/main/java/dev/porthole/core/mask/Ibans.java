package dev.porthole.core.mask;

import static dev.porthole.core.mask.Characters.at;
import static dev.porthole.core.mask.Characters.isDigit;
import static dev.porthole.core.mask.Characters.isLetter;
import static dev.porthole.core.mask.Characters.isLetterOrDigit;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Finds IBANs: a country, its length, and the ISO 7064 checksum. */
final class Ibans {
    private static final String LENGTHS = """
            AD24 AE23 AL28 AT20 AZ28 BA20 BE16 BG22 BH22 BI27 BR29 BY28 CH21 CR22 CY28 CZ24 DE22 DJ27 DK18 DO28 EE20 \
            EG29 ES24 FI18 FK18 FO18 FR27 GB22 GE22 GI23 GL18 GR27 GT28 HN28 HR21 HU28 IE22 IL23 IQ23 IR26 IS26 IT27 \
            JO30 KW30 KZ20 LB28 LC32 LI21 LT20 LU20 LV21 LY25 MA28 MC27 MD24 ME22 MK19 MN20 MR27 MT31 MU30 NI28 NL18 \
            NO15 OM23 PK24 PL28 PS29 PT25 QA29 RO24 RS22 RU33 SA24 SC31 SD18 SE24 SI19 SK24 SM27 SO23 ST25 SV28 TL23 \
            TN24 TR26 UA29 VA22 VG24 XK20 YE30""";

    private static final int LONGEST = 33;

    private Ibans() {}

    static @Nullable Find withCheckDigitsAt(String text, int index) {
        int start = index - 2;
        int length = lengthAt(text, start);
        if (length == 0) {
            return null;
        }
        // The middle of a UUID is dashed too.
        boolean isDashed = at(text, index + 2) == '-' && at(text, start - 1) != '-';
        int remainder = 0;
        int end = index + 2;
        for (int read = 4; read < length && remainder >= 0; read++) {
            char c = Characters.plain(at(text, end));
            if (c == ' ' || (c == '-' && isDashed)) {
                end++;
            }
            remainder = append(remainder, at(text, end++));
        }
        for (int i = start; i < start + 4 && remainder >= 0; i++) {
            remainder = append(remainder, text.charAt(i));
        }
        return remainder == 1 && !isLetterOrDigit(at(text, end)) ? new Find(Kind.BANK, start, end) : null;
    }

    /** Where an IBAN starts that the text's end may have cut short; the text's length if none does. */
    static int startOfUnfinished(String text) {
        int found = text.length();
        int read = 0;
        for (int start = text.length() - 1; start >= 0 && read <= LONGEST; start--) {
            char c = Characters.plain(text.charAt(start));
            if (isLetterOrDigit(c)) {
                read++;
                found = read <= lengthAt(text, start) ? start : found;
            } else if ((c != ' ' && c != '-') || !isLetterOrDigit(at(text, start - 1))) {
                break;
            }
        }
        return found;
    }

    /** The length of an IBAN with the country and check digits that stand at {@code start}, or 0 if none do. */
    private static int lengthAt(String text, int start) {
        if (!isLetter(at(text, start))
                || !isLetter(at(text, start + 1))
                || isLetterOrDigit(at(text, start - 1))
                || !isDigit(at(text, start + 2))
                || !isDigit(at(text, start + 3))) {
            return 0;
        }
        int entry = LENGTHS.indexOf(text.substring(start, start + 2).toUpperCase(Locale.ROOT));
        return entry < 0 ? 0 : Integer.parseInt(LENGTHS, entry + 2, entry + 4, 10);
    }

    /** The remainder with one more character, where A is 10; -1 if it is none that an IBAN holds. */
    private static int append(int remainder, char c) {
        int value = Character.digit(c, 36);
        return value < 0 ? -1 : (remainder * (value < 10 ? 10 : 100) + value) % 97;
    }
}
