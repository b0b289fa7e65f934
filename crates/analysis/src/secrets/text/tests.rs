use whyplan_knowledge::Knowledge;

/// `text` with « and » around each secret.
fn marked(text: &str, knowledge: &Knowledge) -> String {
    let mut is_secret = vec![false; text.len() + 1];
    for range in super::find(text, &knowledge.common().secrets) {
        is_secret[range].fill(true);
    }
    let (mut marked, mut is_open) = (String::new(), false);
    for (at, letter) in text.char_indices().chain([(text.len(), '\0')]) {
        if is_open != is_secret[at] {
            is_open = !is_open;
            marked.push(if is_open { '«' } else { '»' });
        }
        marked.push(letter);
    }
    marked.trim_end_matches('\0').to_owned()
}

/// Each example has its secrets, if any, between « and ».
#[track_caller]
fn check(examples: &[&str]) {
    let knowledge = Knowledge::built_in();
    let mut wrong = Vec::new();
    for example in examples {
        let text = example.replace(['«', '»'], "");
        let found = marked(&text, &knowledge);
        if found != *example {
            wrong.push(format!("wanted {example:?}\n found {found:?}"));
        }
        // Text may be cut anywhere, and have any letter beside a sign.
        for (at, _) in text.char_indices() {
            marked(&text[..at], &knowledge);
            marked(&[&text[..at], "é", &text[at..]].concat(), &knowledge);
        }
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[test]
fn a_value_follows_its_name_in_any_syntax() {
    check(&[
        "export DB_PASSWORD=«s3cr3t»\nrun",
        r#"{"clientSecret": "«a \"b\" c»", "n": 1}"#,
        r#"{\"token\":\"«abc»\"}"#,
        "db:\n  password: «two words»\n  port: 1\n",
        "db: {user: app, password: «two words», port: 1}",
        "Server=a;AccountKey=«abc==»;Suffix=b",
        "https://example.com/?token=«abc»&page=2",
        "https://example.com/a?sv=1&sig=«pQ7rT2vX9zB4dF6hJ8kL1nM3%3D»",
        "<password>«a b»</password>",
        "<Password>\n  <Value>«abc»</Value>\n</Password>",
        "<entry key=\"password\">«abc»</entry><entry key=\"mode\">fast</entry>",
        "API key: «abc»\nMode: fast",
        "password =\n  \"«abc»\"",
        "spring.datasource.password=«abc»",
        "os.environ['DB_PASSWORD'] = '«abc»'",
        "define('DB_PASSWORD', '«abc»');",
        "client.setPassword(\"«abc»\")",
        "helm install --set auth.password=«abc»,image.tag=2 db",
        "kubectl create secret generic a --from-literal=«password=abc» -n b",
        "BILLING_KEY=«Heron52Moss»\nAPI_TOKEN_SEARCH=«Heron52Moss»\nMAIL_PASSWORD_QA=«abc»",
    ]);
}

#[test]
fn a_value_needs_no_sign() {
    check(&[
        "FROM a\nENV SMTP_PASSWORD «two words»\nRUN b",
        "setx API_TOKEN «abc»",
        "set -gx API_TOKEN «abc»",
        "the password is «Heron52Moss» now",
        "ALTER USER a\n  IDENTIFIED WITH 'sha' BY\n  '«abc»';",
        "New-User -Password «(ConvertTo-SecureString» -Force '«abc»')",
        "$p = '«abc»' | ConvertTo-SecureString -AsPlainText",
        "port 6379\nrequirepass «heron»\n",
        "machine a.example login me password «Heron52Moss» account b",
        "aws configure set aws_secret_access_key «abc»",
        "CREATE USER a PASSWORD '«x y»';",
        "CREATE USER 'a'@'%' IDENTIFIED BY '«it''s»';",
        "mysql -e \"alter user a identified by '«abc»'\"",
        "ALTER USER a IDENTIFIED WITH caching_sha2_password BY '«abc»';",
        "CREATE USER a IDENTIFIED BY «heron»",
        "$p = ConvertTo-SecureString \"«abc»\" -AsPlainText",
    ]);
}

#[test]
fn the_whole_value_is_taken() {
    check(&[
        "A=1\nDB_PASSWORD=«(Heron52»\nB=2",
        "DB_PASSWORD=«[Heron52»\nTOKEN=«{a;b'c»\nSECRET=«<a>|b»\nPASS=«$(a»",
        "DB_PASSWORD=«heron moss fern»\nB=2",
        "DB_PASSWORD=«ab;cdef=gh»\nTOKEN=«[]ab»\nB=2",
        "--password=«two words»",
        "ENV DB_PASSWORD «<Heron52»",
        "PGPASSWORD=«a;b» psql -h db",
        "docker run -e \"DB_PASSWORD=«two words»\" app",
        "run --password «two\\ words» --fast",
        "run --password '«it'\\''s»' --fast",
        "password = \"«one\ntwo»\"\nb = 1",
        "password: |\n  «one\n\n  two»\nb: 1",
        "password: «one\n  two»\nb: 1",
        "password:\n  «one»\nb: 1",
        "password:\n  value: «one»\nb: 1",
        "token = <<«EOT\none\ntwo»\nEOT\nb = 1",
        "passwords = [«\"a]\", \"b\"»]\nb = 1",
        "PASSWORD=«${GIVEN:-heron}»",
        "Host=a;Password=«two words»;Pooling=true",
    ]);
    check(&[&format!("token: «{}»\nb: 1", "a b ".repeat(100).trim())]);
}

#[test]
fn a_header_keeps_its_scheme() {
    check(&[
        "curl -H \"Authorization: Basic «abc»\" https://example.com",
        "curl -H 'Cookie: «a=b; session=c»' https://example.com",
        "sh -c 'curl -H \"X-Api-Key: «a b»\" https://example.com'",
        "wget --header=Authorization: token «abc» https://example.com",
        "proxy_set_header Authorization \"Bearer «abc»\";",
        "Proxy-Authorization: Digest «username=\"a\", response=\"b\"»",
        "curl -H \"Authorization: Bearer $TOKEN\" https://example.com",
    ]);
}

#[test]
fn a_flag_gives_its_argument_away() {
    check(&[
        "serve --password «hunter2» -h db",
        "serve --db-password \\\n  «abc» \\\n  --fast",
        "keytool -storepass «abc» -list",
        "CMD [\"serve\", \"--api-key\", \"«abc»\", \"--fast\"]",
        "args:\n  - --token\n  - «abc»\n  - --fast\n",
        "curl -s -u me:«abc» https://example.com",
        "curl -d '{\"a\": 1}' \\\n  --user 'me:«a b»' https://example.com",
        "/usr/bin/mysql -h db -u root -p«abc» shop",
        "docker exec db mysqldump -p'«a b»' shop",
        "sh -c \"mysql -p«abc»\"",
        "CMD [\"mysql\", \"-p«abc»\"]",
        "sshpass -p «abc» ssh host",
        "docker login -u me -p «abc» registry && mkdir -p /srv",
        "redis-cli -a «abc» ping",
        "curl.exe -sSu me:«abc» https://example.com",
        "command:\n- redis-cli\n- -a\n- «abc»\n- ping\n",
        "args: [--password, «abc», --fast]",
        "chpasswd:\n  list: |\n    root:«abc\n    app:def»\n  expire: false\n",
        "kubectl create secret generic a --from-literal=«db=abc»",
        "htpasswd -bB users app «abc»",
        "echo 'root:«a b»' | chpasswd",
        "echo -n «abc» | docker login --password-stdin",
        "rabbitmqctl add_user app «abc»",
    ]);
}

#[test]
fn a_label_names_the_value_beside_it() {
    check(&[
        "a: 1\n---\nenv:\n  - name: API_TOKEN\n    value: «abc»\n  - name: MODE\n    value: fast\n",
        "env:\n  - name: MODE\n    value: fast\n  - value: \"«abc»\"\n    name: API_TOKEN\n",
        "env: [{name: API_TOKEN, value: «abc»}, {name: MODE, value: fast}]",
        "{\"Name\": \"/app/password\", \"Type\": \"String\", \"Value\": \"«abc»\"}",
        "<add key=\"SmtpPassword\" value=\"«abc»\" /><add key=\"Mode\" value=\"fast\" />",
        "<property><name>db.password</name><value>«abc»</value></property>",
        "--parameters ParameterKey=DBPassword,ParameterValue=«abc» --fast",
        "put-parameter --name /app/token --value «abc» --overwrite",
        "- name: TOKEN\n  valueFrom:\n    ref:\n      key: token\n- name: MODE\n  value: fast\n",
    ]);
}

#[test]
fn the_entries_of_a_secret_manifest_are_secret() {
    check(&[
        "stringData:\n  a: «one»\n  b: «|\n    c: two»\ntype: Opaque\n",
        "stringData: {«a: \"}\"»}\ntype: Opaque\n",
        "data:\n  a: plain\n---\ndata:\n  a: «b25l»\nkind: Secret\n---\ndata:\n  a: plain\n",
    ]);
}

#[test]
fn some_shapes_need_no_name() {
    check(&[
        "postgres://app:«p@ss/w»@db:5432/app",
        "redis://:«abc»@cache",
        "https://«heronmossfern»@git.example.com/a.git",
        "https://«Heron52Moss»@git.example.com/a.git",
        "https://«0a1b2c3d4e5f6a7b8c9d:x-oauth-basic»@git.example.com",
        "app:«abc»@tcp(db:3306)/shop",
        "-----BEGIN RSA PRIVATE KEY-----«\nabc\n»-----END RSA PRIVATE KEY-----\nb",
        "-----BEGIN PGP PRIVATE KEY BLOCK-----«\nabc\n»-----END PGP PRIVATE KEY BLOCK-----\nb",
        "use «glpat-Heron52MossHeron52Moss» here",
        "me:«$6$Heron52$MossHeron52MossHeron52»",
        "https://discord.com/api/webhooks/«123456789012345678/Heron52Moss»",
    ]);
}

#[test]
fn pointers_variables_and_prose_stay() {
    check(&[
        "arn:aws:secretsmanager:eu-west-1:1:secret:db-AbC",
        "PASSWORD=$(cat /run/pw)",
        "TOKEN=\"$API_TOKEN\"",
        "password: {{ .Values.password }}",
        "oci://registry:5000/app@sha256:abc",
        "https://example.com/a:b@c",
        "ssh://git@example.com/a.git",
        "secretsmanager:GetSecretValue",
        "TOKEN=`cat token.txt`",
        "app ALL=(ALL) NOPASSWD: ALL",
        "abfss://container01@lake.example.com/a",
        "docker run --name mongo -p 27017:27017 mongo",
        "password_length: 12\ntoken_url: https://example.com/v2\n",
        "automountServiceAccountToken: false # safer",
        "secrets:\n  - name: a\n",
        "resources: [\"secrets\", \"configmaps\"]",
        "echo \"Password: \"; read a",
        "The password is rotated, and each user is identified by name.",
        "mysql -p shop; mkdir -p /srv; curl -u me https://example.com",
        "key: app.kubernetes.io/name\nSORT_KEY=created2020\n",
        "task-definition-for-the-search-cluster-in-eu sk-search-cluster-in-the-eu-west-1-region",
    ]);
}
