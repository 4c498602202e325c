/** The standalone server: a command line around an endpoint. It is not a library. */
module io.pocketbus.server {
    requires io.pocketbus.explorer;
    requires java.desktop;
    requires info.picocli;
    requires org.slf4j;
    requires static org.jspecify;

    opens io.pocketbus.server to
            info.picocli;
}
