package io.pocketbus.server;

import org.apache.commons.cli.Option;
import org.jspecify.annotations.Nullable;

/** The options of the command line, in the order of its help. */
enum ServerOption {
    CONFIG("--config FILE", "Entities to create, in the emulator's Config.json format."),
    DATA("--data DIR", "Keep entities and messages here, so that they survive a restart. Default: in memory."),
    PORT("--port PORT", "Port for every protocol; 0 picks a free one. Default: 5672."),
    HTTP_PORT("--http-port PORT", "A second port, for scripts that expect the emulator's 5300."),
    ADDITIONAL_PORT(
            "--additional-port PORT", "One more port, for clients that insist on 5671 or 443. May be repeated."),
    HOST("--host ADDRESS", "Address to listen on. Default: loopback. Any other needs a key, and serves only TLS."),
    ALLOW_PLAIN_TEXT("--allow-plain-text", "Serve clients without TLS even off loopback."),
    KEY(
            "--key KEY",
            "Key that clients must sign with. Prefer the environment variable " + EndpointOptions.KEY_VARIABLE
                    + ", which process lists do not show."),
    KEY_NAME("--key-name NAME", "The key's name. Default: RootManageSharedAccessKey."),
    LIMITED_KEY(
            "--limited-key NAME:RIGHTS:KEY",
            "A further key with only these rights: listen, send or manage, joined by commas. May be repeated."),
    BEARER_TOKEN(
            "--bearer-token TOKEN",
            "A token to accept from token credentials. May be repeated, or set as " + EndpointOptions.TOKEN_VARIABLE
                    + "."),
    CERTIFICATE_DIR(
            "--certificate-dir DIR",
            "Where to keep the certificate that TLS clients must trust, as pocketbus.pem, and reuse it."),
    CERTIFICATE_HOST(
            "--certificate-host NAME",
            "A name or address by which clients know the server, for its certificate. May be repeated."),
    CERTIFICATE("--certificate FILE", "Your own certificate and its chain, in PEM."),
    CERTIFICATE_KEY(
            "--certificate-key FILE", "The key of your own certificate, in PEM. Default: in the certificate's file."),
    CLOCK(
            "--clock CLOCK",
            "real, or movable: it runs, and the explorer and its API can move it forward. Default: real."),
    DEMO("--demo", "Run a small shop in the namespace, on a movable clock."),
    OPEN("--open", "Open the explorer in the default browser."),
    NO_EXPLORER("--no-explorer", "Serve no explorer, and keep no trace."),
    TIER("--tier TIER", "basic, standard or premium. Default: standard."),
    DIALECT(
            "--dialect DIALECT",
            "Where Azure's documentation and reports of the live service differ: documented or observed. Default: observed."),
    HELP("h", "--help", "Show this help and exit."),
    VERSION("V", "--version", "Show the version and exit.");

    private final @Nullable String letter;
    private final String usage;
    private final String description;

    ServerOption(String usage, String description) {
        this(null, usage, description);
    }

    ServerOption(@Nullable String letter, String usage, String description) {
        this.letter = letter;
        this.usage = usage;
        this.description = description;
    }

    /** Returns the option as the parser takes it. */
    Option declaration() {
        String[] words = usage.split(" ", 2);
        Option.Builder option = Option.builder(letter).longOpt(longName()).desc(description);
        return (words.length == 1 ? option : option.hasArg().argName(words[1])).get();
    }

    /** Returns its name without the dashes. */
    String longName() {
        return usage.split(" ", 2)[0].substring("--".length());
    }
}
