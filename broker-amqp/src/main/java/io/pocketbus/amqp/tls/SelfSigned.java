package io.pocketbus.amqp.tls;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.SecureRandom;
import java.security.Signature;
import java.security.spec.ECGenParameterSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Makes a certificate that signs itself. It is marked as no authority, so whoever trusts it trusts nothing but the
 * hosts that it names, even if its key is stolen.
 */
public final class SelfSigned {
    /** The longest that Apple's systems accept. */
    private static final Duration LIFETIME = Duration.ofDays(825);

    private static final Duration CLOCK_SKEW = Duration.ofDays(1);
    private static final BigInteger VERSION_3 = BigInteger.TWO;
    private static final int DNS_NAME = 2;
    private static final int IP_ADDRESS = 7;
    private static final byte[] ECDSA_WITH_SHA256 = Der.sequence(Der.objectIdentifier("2a8648ce3d040302"));
    private static final byte[] COMMON_NAME = Der.objectIdentifier("550403");
    private static final byte[] SUBJECT_ALT_NAME = Der.objectIdentifier("551d11");
    private static final byte[] BASIC_CONSTRAINTS = Der.objectIdentifier("551d13");
    private static final byte[] EXTENDED_KEY_USAGE = Der.objectIdentifier("551d25");
    private static final byte[] SERVER_AUTHENTICATION = Der.objectIdentifier("2b06010505070301");

    private static final Map<Set<String>, ServerCertificate> OF_THIS_JVM = new ConcurrentHashMap<>();

    private SelfSigned() {}

    /**
     * Returns the certificate that all endpoints of this JVM share for these hosts. Its key never leaves memory. HTTP
     * clients read the JVM's trust only once, so they would refuse an endpoint that came later with a new one.
     */
    public static ServerCertificate ofThisJvm(Set<String> hosts) {
        return OF_THIS_JVM.computeIfAbsent(hosts, unused -> create(hosts, Instant.now()));
    }

    static ServerCertificate create(Set<String> hosts, Instant now) {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
            generator.initialize(new ECGenParameterSpec("secp256r1"));
            KeyPair keys = generator.generateKeyPair();
            byte[] content = content(keys, hosts, now.minus(CLOCK_SKEW));
            Signature signer = Signature.getInstance("SHA256withECDSA");
            signer.initSign(keys.getPrivate());
            signer.update(content);
            byte[] certificate = Der.sequence(content, ECDSA_WITH_SHA256, Der.bitString(signer.sign()));
            return new ServerCertificate(List.of(ServerCertificate.decode(certificate)), keys.getPrivate());
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("This JVM cannot make a certificate on the curve P-256. Give your own.", e);
        }
    }

    private static byte[] content(KeyPair keys, Set<String> hosts, Instant from) {
        BigInteger serial = new BigInteger(96, new SecureRandom()).setBit(96);
        // Trust stores look a certificate up by its name, so two of ours must not share one.
        byte[] name = Der.sequence(Der.set(Der.sequence(COMMON_NAME, Der.text("Pocketbus " + serial.toString(16)))));
        byte[] names =
                Der.sequence(hosts.stream().map(SelfSigned::alternativeName).toArray(byte[][]::new));
        byte[] noAuthority = Der.sequence();
        byte[] extensions = Der.sequence(
                Der.sequence(SUBJECT_ALT_NAME, Der.octetString(names)),
                Der.sequence(BASIC_CONSTRAINTS, Der.isTrue(), Der.octetString(noAuthority)),
                Der.sequence(EXTENDED_KEY_USAGE, Der.octetString(Der.sequence(SERVER_AUTHENTICATION))));
        return Der.sequence(
                Der.field(0, Der.integer(VERSION_3)),
                Der.integer(serial),
                ECDSA_WITH_SHA256,
                name,
                Der.sequence(Der.time(from), Der.time(from.plus(LIFETIME))),
                name,
                keys.getPublic().getEncoded(),
                Der.field(3, extensions));
    }

    private static byte[] alternativeName(String host) {
        return HostNames.address(host)
                .map(address -> Der.choice(IP_ADDRESS, address.getAddress()))
                .orElseGet(() -> Der.choice(DNS_NAME, host.getBytes(US_ASCII)));
    }
}
