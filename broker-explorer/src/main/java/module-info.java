/** A web page and a JSON API that show a Pocketbus namespace. */
module io.pocketbus.explorer {
    requires transitive io.pocketbus.amqp;
    requires com.fasterxml.jackson.databind;
    requires org.slf4j;
    requires static org.jspecify;

    exports io.pocketbus.explorer;
}
