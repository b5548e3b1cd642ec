package millrace.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import millrace.testkit.Breadth;
import millrace.testkit.Engine;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Records in the shapes that Debezium documents for the connectors whose databases the tests cannot start. */
@Breadth.OnlyWithAll
class DebeziumShapesTest extends FromTopics {
    private static final String UNSENT_BYTES = "'X19kZWJleml1bV91bmF2YWlsYWJsZV92YWx1ZQ=='";

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    void oracle(Engine engine) {
        into(engine);
        Envelopes.Topic table = kafka.of(
                "SHOP.ITEMS",
                "oracle",
                "'db':'ORCLPDB1','sequence':null,'schema':'SHOP','table':'ITEMS','txId':'02000a0037030000','scn':'#',"
                        + "'commit_scn':'9','lcr_position':null,'ssn':1,'redo_thread':1,'snapshot':'false'",
                "ID struct 'name':'io.debezium.data.VariableScaleDecimal','fields':[{'type':'int32','field':'scale'},{'type':'bytes','field':'value'}]",
                "SMALL int8",
                "HUNDREDS bytes 'name':'org.apache.kafka.connect.data.Decimal','parameters':{'scale':'-2','connect.decimal.precision':'20'}",
                logical("DAY int64", "Timestamp"),
                logical("SPAN string", "Interval"),
                "BODY string",
                "IMAGE bytes");
        String one = "{'scale':0,'value':'AQ=='}";
        table.create(2).in(1).insert("{'scale':0,'value':'Ag=='}|0|null|null|null|null|null");
        kafka.setClockBack();
        table.in(0).truncate().in(1);
        table.insert(one + "|-99|'Aw=='|1529507596000|'P0Y0M3DT4H5M6.78S'|'large'|'YWI='");
        table.update(one + "|99|'Aw=='|1529507596000|'P0Y0M3DT4H5M6.78S'|" + UNSENT + "|" + UNSENT_BYTES);

        once();

        assertThat(rows("ITEMS"))
                .singleElement()
                .asString()
                .matches("1\\|99\\|300\\|2018-06-20 15:13:16(.000)?\\|3 days 04:05:06.78\\|large\\|(ab|.x6162)");
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    void sqlServer(Engine engine) {
        into(engine);
        Envelopes.Topic table = kafka.of(
                "shop.dbo.items",
                "sqlserver",
                "'db':'shop','schema':'dbo','table':'items','change_lsn':'00000027:00000758:0003',"
                        + "'commit_lsn':'00000027:00000758:0005','event_serial_no':1",
                "id int32",
                logical("seen int64", "NanoTimestamp"),
                logical("clock int64", "NanoTime"),
                logical("zoned string", "ZonedTimestamp"),
                "body string");
        String times = "1|1529507596945104700|54796945104700|'2018-06-20T15:13:16.9451047+02:00'|";
        table.insert(times + "'large'").update(times + UNSENT);
        assertThat(fails("run", "r.yaml", "--once")).contains("column zoned", "cannot hold");

        into(engine);
        file("", "tables: {items: {types: {zoned: text}}}");
        once();

        assertThat(rows("items"))
                .containsExactly(
                        "1|2018-06-20 15:13:16.945104700|15:13:16.945104700|2018-06-20 13:13:16.945104700+00:00|large");
    }

    @Test
    void aTableOfOneNameInTwoOfSqlServersDatabasesIsRefused() {
        for (String database : List.of("east", "west")) {
            kafka.of(
                            database + ".dbo.items",
                            "sqlserver",
                            "'db':'" + database + "','schema':'dbo','table':'items'",
                            "id int32",
                            "place string")
                    .insert("1|'" + database + "'");
        }
        assertThat(fails("run", "r.yaml", "--once")).contains("and so does another", "longer topic prefix");

        file(".west", "");
        once();
        assertThat(rows("items")).containsExactly("1|west");
    }

    @Test
    void db2() {
        kafka.of(
                        "MYSCHEMA.ITEMS",
                        "db2",
                        "'snapshot':false,'db':'mydatabase','schema':'MYSCHEMA','table':'ITEMS',"
                                + "'change_lsn':'00000027:00000ac0:0002','commit_lsn':'00000027:00000ac0:0007'",
                        "ID int32",
                        logical("DAY int32", "Date"),
                        logical("CLOCK int32", "Time"),
                        logical("SEEN int64", "MicroTimestamp"),
                        "DOC string 'name':'io.debezium.data.Xml'")
                .send("r", null, "1|17702|54796000|1529507596945104|'<a/>'")
                .insert("2|null|null|null|null")
                .delete("2|null|null|null|null");

        once();

        assertThat(rows("ITEMS")).containsExactly("1|2018-06-20|15:13:16|2018-06-20 15:13:16.945104|<a/>");
    }

    @ParameterizedTest
    @CsvSource({"oracle, FLOAT", "sqlserver, smallmoney", "sqlserver, decimal identity", "db2, DECFLOAT"})
    void aDecimalThatWasRoundedIsRefused(String connector, String type) {
        kafka.of(
                        "S.T",
                        connector,
                        "'schema':'S','table':'T'",
                        "id int32",
                        "n double 'parameters':{'__debezium.source.column.type':'" + type + "'}")
                .insert("1|0.1");

        assertThat(fails("run", "r.yaml", "--once")).contains("decimal.handling.mode=precise");
    }

    private static String logical(String field, String timeType) {
        return field + " 'optional':true,'name':'io.debezium.time." + timeType + "'";
    }

    private List<String> rows(String table) {
        return target.sql("SELECT * FROM " + (target.engine().isMysql() ? table : '"' + table + '"') + " ORDER BY 1");
    }
}
