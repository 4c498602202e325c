package io.pocketbus.amqp.tls;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import javax.net.ssl.SSLContext;
import javax.net.ssl.X509TrustManager;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CertificateTest {
    private static final Set<String> LOOPBACK = HostNames.withLoopback(List.of());

    @TempDir
    Path folder;

    @Test
    void itNamesOnlyItsHostsAndCanVouchForNoOtherCertificate() throws GeneralSecurityException {
        X509Certificate made = SelfSigned.create(
                        HostNames.withLoopback(List.of("Bus.Example", "[fd00::1]")), Instant.now())
                .own();

        made.verify(made.getPublicKey());
        made.checkValidity();
        assertThat(made.getSubjectAlternativeNames())
                .containsExactly(
                        List.of(2, "localhost"),
                        List.of(7, "127.0.0.1"),
                        List.of(7, "0:0:0:0:0:0:0:1"),
                        List.of(2, "bus.example"),
                        List.of(7, "fd00:0:0:0:0:0:0:1"));
        assertThat(made.getBasicConstraints()).as("depth of authority").isEqualTo(-1);
        assertThat(made.getCriticalExtensionOIDs()).as("basic constraints").containsExactly("2.5.29.19");
        assertThat(made.getExtendedKeyUsage()).as("server authentication").containsExactly("1.3.6.1.5.5.7.3.1");
    }

    @Test
    void itsDatesMayLieOnBothSidesOf2050() {
        Instant made = Instant.parse("2049-06-02T00:00:00Z");

        X509Certificate certificate = SelfSigned.create(LOOPBACK, made).own();

        assertThat(certificate.getNotBefore()).isEqualTo(made.minus(Duration.ofDays(1)));
        assertThat(certificate.getNotAfter()).isEqualTo(made.plus(Duration.ofDays(824)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "*.example", "bus:5671", "https://bus", "bücher.example", "300.1.1.1", "a b"})
    void whatIsNotOneHostIsRefused(String host) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> HostNames.check(host))
                .withMessageContaining("cannot name");
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "Windows has no POSIX permissions")
    void aKeptKeyIsItsOwnersAloneAndIsNotInTheCertificatesFile() throws IOException {
        new CertificateDirectory(folder).certificateFor(LOOPBACK);

        assertThat(permissionsOf("pocketbus.key")).isEqualTo("rw-------");
        assertThat(permissionsOf("pocketbus.pem")).isEqualTo("rw-r--r--");
        assertThat(folder.resolve("pocketbus.pem")).content().doesNotContain("PRIVATE KEY");
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "Windows has no POSIX permissions")
    void aKeptKeyThatOthersCanReadIsHiddenAgain() throws IOException {
        String first = new CertificateDirectory(folder).certificateFor(LOOPBACK).pem();
        Files.setPosixFilePermissions(folder.resolve("pocketbus.key"), PosixFilePermissions.fromString("rw-r--r--"));

        assertThat(new CertificateDirectory(folder).certificateFor(LOOPBACK).pem())
                .isEqualTo(first);

        assertThat(permissionsOf("pocketbus.key")).isEqualTo("rw-------");
    }

    @Test
    void aKeptCertificateIsReplacedOnlyIfItHasExpiredOrLacksAHost() throws IOException {
        ServerCertificate expired = SelfSigned.create(LOOPBACK, Instant.now().minus(Duration.ofDays(900)));
        Files.writeString(folder.resolve("pocketbus.pem"), expired.pem());
        Files.writeString(folder.resolve("pocketbus.key"), keyOf(expired));
        CertificateDirectory directory = new CertificateDirectory(folder);
        Set<String> more = HostNames.withLoopback(List.of("bus.example", "fd00::1"));

        String renewed = directory.certificateFor(LOOPBACK).pem();
        String widened = directory.certificateFor(more).pem();

        assertThat(List.of(expired.pem(), renewed, widened)).doesNotHaveDuplicates();
        assertThat(directory.certificateFor(more).pem()).isEqualTo(widened);
        assertThat(directory.certificateFor(LOOPBACK).pem()).isEqualTo(widened);
    }

    @Test
    void aFileAsAnEditorSavesItReadsLikeACleanOne() throws IOException {
        ServerCertificate made = SelfSigned.create(LOOPBACK, Instant.now());
        String text = "\uFEFFBag Attributes\n" + keyOf(made) + "\n" + made.pem().strip();
        Path both = Files.writeString(folder.resolve("both.pem"), text.replace("\n", " \r\n"));

        assertThat(PemFiles.read(both, both).pem()).isEqualTo(made.pem());
    }

    @Test
    void filesThatCannotServeAreRefusedWithTheirCause() throws IOException {
        ServerCertificate made = SelfSigned.create(LOOPBACK, Instant.now());
        Path certificate = Files.writeString(folder.resolve("certificate.pem"), made.pem());
        Path key = folder.resolve("key.pem");

        Files.writeString(key, keyOf(SelfSigned.create(LOOPBACK, Instant.now())));
        assertRefused(certificate, key, "is not that of the first certificate");
        Files.writeString(key, keyOf(made).replace("PRIVATE", "ENCRYPTED PRIVATE"));
        assertRefused(certificate, key, "openssl pkcs8");
        Files.writeString(certificate, made.pem(), UTF_16);
        assertRefused(certificate, key, "ASCII or UTF-8");
        Files.writeString(certificate, made.pem().replaceFirst("\n.*\n", "\n"));
        assertRefused(certificate, key, "is damaged");
    }

    @Test
    void trustingInThisJvmAddsOneCertificateAndRemovesNone() throws GeneralSecurityException {
        List<X509Certificate> before = trustedByDefault();
        ServerCertificate made = SelfSigned.create(LOOPBACK, Instant.now());

        JvmTrust.add(made);
        JvmTrust.add(made);

        assertThat(trustedByDefault()).containsAll(before).contains(made.own()).hasSize(before.size() + 1);
    }

    @Test
    void aDefaultContextOfTheUsersOwnIsNotThrownAway() throws GeneralSecurityException {
        SSLContext original = SSLContext.getDefault();
        ServerCertificate made = SelfSigned.create(LOOPBACK, Instant.now());
        SSLContext usersOwn = made.clientContext();
        SSLContext.setDefault(usersOwn);
        try {
            assertThatIllegalStateException().isThrownBy(() -> JvmTrust.add(made));
            assertThat(SSLContext.getDefault()).isSameAs(usersOwn);
        } finally {
            SSLContext.setDefault(original);
        }
    }

    private static List<X509Certificate> trustedByDefault() throws GeneralSecurityException {
        return List.of(((X509TrustManager) ServerCertificate.trustManagers(null)[0]).getAcceptedIssuers());
    }

    private static void assertRefused(Path certificate, Path key, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> PemFiles.read(certificate, key))
                .withMessageContaining(cause);
    }

    private static String keyOf(ServerCertificate certificate) {
        return PemFiles.encode(PemFiles.PRIVATE_KEY, certificate.key().getEncoded());
    }

    private String permissionsOf(String file) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(folder.resolve(file)));
    }
}
