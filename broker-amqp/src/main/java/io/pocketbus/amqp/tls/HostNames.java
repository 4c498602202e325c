package io.pocketbus.amqp.tls;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** The names and addresses that a certificate is made for, spelt as the JDK spells those that it reads from one. */
public final class HostNames {
    private static final List<String> LOOPBACK = List.of("localhost", "127.0.0.1", "0:0:0:0:0:0:0:1");
    private static final String OCTET = "(25[0-5]|2[0-4]\\d|1?\\d?\\d)";
    private static final Pattern ADDRESS =
            Pattern.compile(OCTET + "(\\." + OCTET + "){3}|\\[?[0-9a-fA-F]*:[0-9a-fA-F:.]*]?");
    private static final Pattern NAME = Pattern.compile("(?=.{1,253}$)([\\w-]{1,63}\\.)*(?!\\d+$)[\\w-]{1,63}");

    private HostNames() {}

    /** Returns the loopback names and the given ones. */
    public static Set<String> withLoopback(Collection<String> hosts) {
        Set<String> names = new LinkedHashSet<>(LOOPBACK);
        hosts.forEach(host -> names.add(check(host)));
        return names;
    }

    /**
     * Returns the one spelling of a name or address.
     *
     * @throws IllegalArgumentException if it is neither, or has a wildcard
     */
    public static String check(String host) {
        if (NAME.matcher(host).matches()) {
            return host.toLowerCase(Locale.ROOT);
        }
        return address(host)
                .orElseThrow(() -> new IllegalArgumentException("A certificate cannot name '" + host
                        + "'. Give one host name in ASCII or an IP address, without a scheme, port or wildcard."))
                .getHostAddress();
    }

    /** Reads an IP address, and never looks a name up. */
    static Optional<InetAddress> address(String host) {
        try {
            return ADDRESS.matcher(host).matches() ? Optional.of(InetAddress.getByName(host)) : Optional.empty();
        } catch (UnknownHostException malformed) {
            return Optional.empty();
        }
    }
}
