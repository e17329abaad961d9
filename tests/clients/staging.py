"""A real nginx that serves a server under /sevens/, with gzip, behind a password."""

from tests.harness.processes import Program

CONFIGURATION = """
daemon off; master_process off; pid nginx.pid; error_log stderr;
events {}
http {
  access_log off;
  gzip on; gzip_types application/json; gzip_min_length 1;
  client_body_temp_path body; proxy_temp_path proxy;
  fastcgi_temp_path fastcgi; uwsgi_temp_path uwsgi; scgi_temp_path scgi;
  server {
    listen 127.0.0.1:PORT;
    location /sevens/ {
      auth_basic REALM;
      auth_basic_user_file passwords;
      proxy_pass UPSTREAM/;
      proxy_http_version 1.1;
      proxy_set_header Upgrade $http_upgrade;
      proxy_set_header Connection $http_connection;
    }
  }
}
"""


class Staging(Program):
    def __init__(self, server, has_password=True):
        super().__init__()
        self.url = f"http://{'me:p%40ss@' * has_password}127.0.0.1:{self.port}/sevens/"
        text = CONFIGURATION.replace("PORT", str(self.port)).replace("UPSTREAM", server.url)
        text = text.replace("REALM", "staging" if has_password else "off")
        (self.folder / "nginx.conf").write_text(text)
        (self.folder / "passwords").write_text("me:{PLAIN}p@ss\n")

    def command(self):
        return ["nginx", "-e", "stderr", "-p", self.folder, "-c", "nginx.conf"]
