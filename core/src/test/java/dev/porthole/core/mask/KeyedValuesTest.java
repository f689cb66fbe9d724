package dev.porthole.core.mask;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.core.env.Policy;
import java.util.HexFormat;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class KeyedValuesTest {
    private final ValueScanner scanner = new ValueScanner(Policy.DEFAULT);

    static Stream<MarkedText> json() {
        return MarkedText.ofLines("""
                {"plan": "pro", "password": "«password:correct horse»", "passport_no": "«nationalid:X4410982»"}
                {"address": {"line1": "«address:12 Invented Lane»", "city": "Hobart"}, "plan": "pro"}
                {"users": [{"id": 1, "apiKey": "«secret:abc»"}, {"id": 2, "smtpPass": "«password:hunter»"}]}
                {"phones": ["«phone:5550143»", "«phone:5550178»"], "tags": ["a", "b"]}
                {"password": "«password:a\\"b\\\\»", "next": "x"}
                {¶  "password":¶    "«password:hunter»"¶}
                {"plan": "pro", "password": "«password:was cut he»
                {"body": "{\\"password\\":\\"«password:hun ter»\\",\\"plan\\":\\"pro\\"}"}
                {"a": "{\\"b\\":\\"{\\\\\\"token\\\\\\":\\\\\\"«secret:abc»\\\\\\"}\\"}"}
                {"url": "https:\\/\\/example.org\\/reset?token=«secret:abcdef»&lang=en", "plan": "pro"}
                {"log": "user: kim\\npassword: «password:correct horse»\\nrole: admin"}
                {"name": "password", "value": "«password:hunter»"}
                [{"value": "«password:hunter»", "key": "db_password"}, {"key": "color", "value": "red"}]
                {"field": "postcode", "old": "«address:N1 9GU»", "new": "«address:E8 1DY»"}
                {"name": "api_key", "values": ["«secret:abcdef»", "«secret:ghijkl»"]}
                [["login", "kim"], ["password", "«password:Tr0ub4dor»"]]
                {"headers": {"Authorization": "«secret:Bearer abc»", "Accept": "*/*"}}
                {'user': 'kim', 'password': u'«password:it's me»', 'admin': True}
                {:user=>"kim", :password=>"«password:hunter»", "address"=>{"street"=>"«address:Invented Lane»"}}
                {user: 'kim', password: '«password:hunter»'}
                "plan"=>"pro", "password"=>"«password:correct horse»", "token"=>NULL
                12:00:01 INFO it's posting {"password":"«password:hunter»"} to /login
                sent {\\"password\\":\\"«password:hunter»\\"} twice
                body="{"password":"«password:hunter»"}" status=200
                1,"{""password"":""«password:hunter»""}",2
                data=%7B%22password%22%3A%22«password:hunter»%22%7D
                """);
    }

    static Stream<MarkedText> xml() {
        return MarkedText.ofLines("""
                <user><name>kim</name><password>«password:correct horse»</password></user>
                <a:address xmlns:a="urn:1"><a:line1>«address:12 Invented Lane»</a:line1><a:city>Hobart</a:city></a:address>
                <user login="kim" pwd='«password:hunter»'/>
                <add key="SmtpPassword" value="«password:hunter»"/><add key="Theme" value="dark"/>
                <add value="«password:hunter»" key="SmtpPassword"/>
                <entry key="password">«password:hunter»</entry><entry key="theme">dark</entry>
                <p><name>password</name><value>«password:hunter»</value></p><p><name>a</name><value>b</value></p>
                <password encrypted="no"><![CDATA[«password:a<b c»]]></password>
                sent <token>«secret:abcdef»</token> twice
                <log body="{&quot;password&quot;:&quot;«password:hunter»&quot;}"/>
                <log>&lt;password&gt;«password:hunter»&lt;/password&gt;</log>
                {"xml": "<password>«password:hunter»<\\/password>"}
                """);
    }

    static Stream<MarkedText> yamlAndPhp() {
        return MarkedText.ofLines("""
                user: kim¶password: «password:correct horse»¶role: admin
                ---¶address:¶  line1: «address:Rose Cottage»¶  city: Hobart¶plan: pro
                ---¶:password: '«password:hunter»'¶:admin: true
                ---¶password:¶- «password:hunter»¶- «password:correct horse»¶role:¶- user¶- admin
                --- !ruby/hash:Hash¶address: !ruby/hash:Hash¶  line1: «address:Rose Cottage»¶plan: pro
                private_key: |¶  «secret:first line¶  second line»¶plan: pro
                env:¶- name: DB_PASSWORD¶  value: «password:hunter»¶- name: MODE¶  value: live
                a:2:{s:4:"plan";s:3:"pro";s:8:"password";s:7:"«password:hun";er»";}
                a:1:{s:7:"address";a:2:{s:5:"line1";s:9:"«address:Rosé Cot»";s:4:"city";s:6:"Hobart";}}
                O:4:"User":3:{s:2:"id";i:7;s:4:"note";N;s:3:"pin";i:«password:4821»;}
                a:1:{i:0;s:32:"a:1:{s:8:"password";s:4:"«password:é b»";}";}
                lang|s:2:"en";password|s:6:"«password:hunter»";
                """);
    }

    static Stream<MarkedText> pairsAndProse() {
        return MarkedText.ofLines("""
                Server=db;User Id=sa;Password=«password:correct horse»;Encrypt=true
                Driver={ODBC Driver 18};Uid=sa;Pwd=«password:{a;b c}»;Encrypt=yes
                host=db password=«password:a&b,c» dbname=shop
                Password=«password:correct horse»;Server=db
                DB_HOST=db¶DB_PASSWORD=«password:correct horse»¶MODE=live
                GET /reset?token=«secret:abcdef»&lang=en HTTP/1.1
                user%5Bpassword%5D=«password:a%20b»&commit=Save
                https://example.org/map?key=«secret:a1b2c3d4e5f6g7h8i9j0k»&zoom=3
                login failed: password=«password:hunter» was rejected
                User(id=7, street=«address:12 Invented Lane», plan=pro)
                spring.datasource.password = «password:hunter»
                export DB_PASSWORD="«password:correct horse»"
                Array ( [user] => kim [password] => «password:hunter» )
                GET / HTTP/1.1¶Cookie: «secret:sid=abc123; theme=dark»¶X-Api-Key: «secret:abcdef»¶Accept: */*
                Password: «password:hunter»
                Temporary password: «password:Tr0ub4dor», please change it
                API key: «secret:a1b2c3d4e5»
                Address: «address:12 Invented Lane, Hobart»
                the password is «password:Tr0ub4dor».
                her password was changed to «password:Tr0ub4dor» today
                the password is "«password:correct horse»" now
                gate PIN «password:4821», ring twice
                passport no. «nationalid:X4410982» was checked
                my passport number is «nationalid:X4410982», thanks
                """);
    }

    static Stream<MarkedText> ordinary() {
        return MarkedText.ofLines("""
                {"password": null, "token": "", "email": false, "phone": true, "emails": 3, "tokens": 1500}
                {"hotel": "Hilton", "bypass": "cache", "email_verified": "yes", "address": "10.0.0.1"}
                {"name": "Phone case", "value": "12.50"}
                {"type": "email", "value": "opened"}
                {"notify": {"email": "daily", "mobile": "yes"}}
                <h2 id="password">Choosing a password</h2>
                {"fields": ["password", "email"], "auth": "google"}
                Password: reset requested by support
                address the issue: 3 users cannot sign in
                Email: sent on 2024-03-10
                Phone: left a message at 14:30
                the password is too short, and the password was reset 2024-03-10
                the first pass was 100% right
                IP address: 10.0.0.1
                Invalid token: expired
                scope token:refresh
                type login <password> and press Enter
                mail.example.com:2525
                write to <email:masked> or <password:masked> today
                https://example.org:8080/a?utm_source=email&key=shoes
                SELECT 1 FROM a JOIN b ON a.email = b.email AND a.token=b.token WHERE password = @p AND pin=?
                UPDATE users SET¶  password = crypt(x),¶  address1 = n.address1
                password=${DB_PASSWORD}
                """);
    }

    static Stream<MarkedText> code() {
        return MarkedText.ofLines("""
                SELECT 1 FROM users WHERE password = @p AND token=@token AND address1 = line1 AND pin = $1
                SELECT "a"."password" = "b"."password", password = "other", email = 'none', phone = ''
                SET password=hash(p), token = new_token1
                Hash Cond: (a.email = b.email)  Sort Key: users.password, Output: password, token
                Access denied for user (using password: YES)
                SET @sql = 'SELECT 1 WHERE password = ''' + @p + ''' AND id = 1'
                WHERE password = N'«password:hunter»' AND ssn = «ssn:219099999»
                CREATE USER etl IDENTIFIED BY '«password:hunter»'
                SELECT dblink('host=db password=«password:Invented9pw»', 'SELECT 1')
                """);
    }

    @ParameterizedTest
    @MethodSource({"json", "xml", "yamlAndPhp", "pairsAndProse"})
    void replacesTheValueOfASensitiveKey(MarkedText sample) {
        assertThat(scanner.clean(sample.text())).isEqualTo(sample.shown());
    }

    @ParameterizedTest
    @MethodSource("ordinary")
    void leavesWhatIsNoValue(MarkedText sample) {
        String text = sample.text();
        assertThat(scanner.clean(text)).isSameAs(text);
    }

    @ParameterizedTest
    @MethodSource("code")
    void keepsCodeReadable(MarkedText sample) {
        assertThat(scanner.cleanCode(sample.text())).isEqualTo(sample.shown());
    }

    @Test
    void makesAStringOfAJsonNumber() {
        assertThat(scanner.clean("{ \"pin\": 4821 , \"phones\": [5550143, 5550178], \"n\": 4821}"))
                .isEqualTo("{ \"pin\": \"<password:masked>\" , "
                        + "\"phones\": [\"<phone:masked>\", \"<phone:masked>\"], \"n\": 4821}");
    }

    @Test
    void readsTheKeysInABlob() {
        assertThat(scanner.clean("0x" + HexFormat.of().formatHex("{\"pwd\":\"hunter\"}".getBytes(UTF_8))))
                .isEqualTo("<password:masked>");
    }

    @Test
    void followsThePolicysKinds() {
        Policy policy = Policy.builder()
                .maskColumns("@names")
                .revealColumns("@addresses")
                .build();
        assertThat(new ValueScanner(policy).clean("{\"last_name\":\"Kim\",\"street\":\"1 Lane pwd=hunter\"}"))
                .isEqualTo("{\"last_name\":\"<name:masked>\",\"street\":\"1 Lane pwd=<password:masked>\"}");
    }
}
