package io.pocketbus.amqp.tls;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.SignatureException;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;

/** Reads a certificate and its key from PEM, the text that OpenSSL, mkcert and certbot write. */
public final class PemFiles {
    static final String CERTIFICATE = "CERTIFICATE";
    static final String PRIVATE_KEY = "PRIVATE KEY";

    private static final int MAX_FILE_BYTES = 1024 * 1024;

    private PemFiles() {}

    /**
     * Reads the two files, which may be the same.
     *
     * @throws IllegalArgumentException if they do not hold a certificate and its unencrypted key
     * @throws UncheckedIOException if one cannot be read
     */
    public static ServerCertificate read(Path certificateFile, Path keyFile) {
        List<X509Certificate> chain = readChain(certificateFile);
        List<String> keys = blocks(keyFile, PRIVATE_KEY);
        if (keys.isEmpty()) {
            throw new IllegalArgumentException(keyFile + " has no block from BEGIN PRIVATE KEY to END PRIVATE KEY in"
                    + " ASCII or UTF-8. Convert an encrypted, RSA or EC key with: openssl pkcs8 -topk8 -nocrypt");
        }
        PublicKey publicKey = chain.get(0).getPublicKey();
        try {
            PrivateKey key = KeyFactory.getInstance(publicKey.getAlgorithm())
                    .generatePrivate(
                            new PKCS8EncodedKeySpec(Base64.getMimeDecoder().decode(keys.get(0))));
            checkPair(key, publicKey);
            return new ServerCertificate(chain, key);
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "The key in " + keyFile + " is damaged, or is not that of the first certificate in "
                            + certificateFile + ". Give the pair that was made together.",
                    e);
        }
    }

    static String encode(String label, byte[] der) {
        String lines = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der);
        return "-----BEGIN " + label + "-----\n" + lines + "\n-----END " + label + "-----\n";
    }

    private static List<X509Certificate> readChain(Path file) {
        List<X509Certificate> chain = new ArrayList<>();
        for (String block : blocks(file, CERTIFICATE)) {
            try {
                chain.add(ServerCertificate.decode(Base64.getMimeDecoder().decode(block)));
            } catch (GeneralSecurityException | IllegalArgumentException e) {
                throw new IllegalArgumentException("A certificate in " + file + " is damaged. Export it again.", e);
            }
        }
        if (chain.isEmpty()) {
            throw new IllegalArgumentException(file + " has no block from BEGIN CERTIFICATE to END CERTIFICATE in"
                    + " ASCII or UTF-8. Convert a DER or PKCS12 file to PEM with openssl.");
        }
        return chain;
    }

    private static List<String> blocks(Path file, String label) {
        try (InputStream in = Files.newInputStream(file)) {
            return Pattern.compile("-----BEGIN " + label + "-----([^-]*)-----END " + label + "-----")
                    .matcher(new String(in.readNBytes(MAX_FILE_BYTES), ISO_8859_1))
                    .results()
                    .map(block -> block.group(1))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read " + file + ". Check that it exists and may be read.", e);
        }
    }

    /** A mismatch would otherwise show only as a bad signature in each client's handshake. */
    private static void checkPair(PrivateKey key, PublicKey publicKey) throws GeneralSecurityException {
        Signature signature = Signature.getInstance(
                switch (key.getAlgorithm()) {
                    case "RSA" -> "SHA256withRSA";
                    case "EC" -> "SHA256withECDSA";
                    default -> key.getAlgorithm();
                });
        signature.initSign(key);
        byte[] signed = signature.sign();
        signature.initVerify(publicKey);
        if (!signature.verify(signed)) {
            throw new SignatureException("The certificate does not verify what the key signs.");
        }
    }
}
