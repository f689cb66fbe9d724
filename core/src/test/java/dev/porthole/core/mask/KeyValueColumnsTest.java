package dev.porthole.core.mask;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyValueColumnsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            usermeta      | umeta_id user_id meta_key meta_value           | meta_value<meta_key
            options       | option_id option_name option_value autoload    | option_value<option_name
            things        | id Name Value                                  | Value<Name
            things        | name key value type                            | value<key
            store         | k v                                            | v<k
            uiconfig      | section var value                              | value<var
            things        | setting value                                  | value<setting
            things        | setting setting_value                          | setting_value<setting
            config_data   | scope path value                               | value<path
            jobs          | name PARAMNAME PARAMVALUE                      | PARAMVALUE<PARAMNAME
            things        | entity_id attribute value                      | value<attribute
            things        | property_key string_value text_value           | string_value<property_key text_value<property_key
            things        | configTitle configKey configValue              | configValue<configKey
            settings      | name data                                      | data<name
            preferences   | name setting                                   | setting<name
            changes       | table_name field old_value new_value           | old_value<field new_value<field
            audit         | type column_name value_before value_after      | value_before<column_name value_after<column_name
            claims        | ClaimType ClaimValue                           | ClaimValue<ClaimType
            contacts      | person_id type value                           | value<type
            ajustes       | clave valor                                    | valor<clave
            preferences   | id_pref nom_pref val_pref                      | val_pref<nom_pref
            einstellungen | Schlüssel Wert                                 | Wert<Schlüssel
            ayarlar       | ayar_adi ayar_degeri                           | ayar_degeri<ayar_adi
            ustawienia    | nazwa wartość                                  | wartość<nazwa
            history       | name1 value1 name2 value2                      | value1<name1 value2<name2
            form_data     | form_id field_id field_value                   | field_value<field_id
            users         | name settings                                  | ''
            files         | name data                                      | ''
            deals         | name estimated_value                           | ''
            readings      | sensor_id value                                | ''
            things        | name value_type value_id                       | ''
            """)
    void pairsEachValueWithItsKey(String table, String columns, String pairs) {
        assertThat(KeyValueColumns.pairs(table, List.of(columns.split(" ", -1))).entrySet().stream()
                        .map(pair -> pair.getKey() + "<" + pair.getValue())
                        .collect(joining(" ")))
                .isEqualTo(pairs);
    }
}
