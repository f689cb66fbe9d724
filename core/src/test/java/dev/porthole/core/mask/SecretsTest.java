package dev.porthole.core.mask;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.core.env.Policy;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class SecretsTest {
    private final ValueScanner scanner = new ValueScanner(Policy.DEFAULT);

    /** Each is put together here, so that no scanner takes this file for a leak: … is 16 characters, and ¦ is none. */
    static Stream<MarkedText> secrets() {
        return MarkedText.ofLines("""
                «password:$2y$10$…./……abc»
                «password:$argon2id$v=19$m=65536,t=3,p=4$…$……»
                «password:$6$rounds=5000$…$……»
                «password:$P$B……»
                «password:pbkdf2_sha256$600000$…$…+/…=»
                «password:scrypt:32768:8:1$…$……»
                «password:{SSHA}……»
                «password:AQAAAAIAAYagAAAAE…………==»
                «password:*0123456789ABCDEF0123456789ABCDEF01234567»
                «password:SCRAM-SHA-256$4096:…==$……=:……=»
                «secret:ey¦JhbGciOiJIUzI1NiJ9.ey¦JzdWIiOiJ4In0.…-_…»
                «secret:-----BEGIN ¦RSA PRIVATE KEY-----¶……¶…==¶-----END ¦RSA PRIVATE KEY-----»
                «secret:sk_¦live_…abcd»
                «secret:AK¦IA…»
                «secret:gh¦p_……abcd»
                «secret:xo¦xb-1234-5678-…»
                «secret:AI¦za……-_a»
                «secret:sk¦-………»
                Bearer «secret:……»
                Basic «secret:…==»
                https://hooks.¦slack.com/services/«secret:T0/B0/…»
                postgres://etl:«password:Invented9pw»@db.example.com:5432/dw
                redis://:«password:p@ss/w,rd»@cache/0
                mysql://etl:«password:a%2Fb%20c»@db/dw
                etl:«password:Invented9pw»@tcp(db:3306)/dw
                jdbc:oracle:thin:etl/«password:Invented9pw»@db:1521:dw
                «nationalid:529.982.247-25»
                «nationalid:12.345.678-5»
                «nationalid:54362315K»
                «nationalid:X2482300W»
                «nationalid:2 95 10 99 126 111 93»
                «nationalid:RCCMNL83S18D969H»
                «nationalid:BOXW310820HNERXN09»
                «nationalid:360426199101010071»
                «nationalid:85.07.30-033.28»
                """.replace("…", "MadeUp2345MadeUp").replace("¦", ""));
    }

    @ParameterizedTest
    @MethodSource("secrets")
    void replacesASecretWhereverItStands(MarkedText sample) {
        for (String frame : List.of("~", "rotated ~ today", "(~), then", "<a>~</a>", "请用~ 谢谢", "'~'")) {
            assertThat(scanner.clean(frame.replace("~", sample.text()))).isEqualTo(frame.replace("~", sample.shown()));
        }
    }

    @ParameterizedTest
    @MethodSource("secrets")
    void readsThroughJsonsEscapes(MarkedText sample) {
        MarkedText json = new MarkedText(
                "{\"a\":\"x\\n" + sample.marked().replace("/", "\\/").replace("\n", "\\n") + "\"}");
        assertThat(scanner.clean(json.text())).isEqualTo(json.shown());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "da39a3ee5e6b4b0d3255bfef95601890afd80709",
                "sha256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855",
                "sk-telecom-announces-a-new-network-for-2024",
                "npm_package_config_port_number_of_the_server",
                "asiapacificmarketing",
                "the basic responsibilities of a bearer representatives",
                "-----BEGIN PUBLIC KEY-----\nMadeUp2345MadeUp2345\n-----END PUBLIC KEY-----",
                "regexp_replace(a,'(x)(y)','$1$2')",
                "https://example.org:8443/team/@kim/posts",
                "cus_MadeUp2345MadeUp",
                "529.982.247-26",
                "order 54362315K"
            })
    void leavesLookalikesAlone(String text) {
        assertThat(scanner.clean(text)).isSameAs(text);
    }
}
