services:
  cruxbot:
    build: .
    env_file: .env
    environment:
      CRUXBOT_DATA_DIR: /data
    volumes:
      - data:/data
    init: true
    restart: unless-stopped
    stop_grace_period: 40s

volumes:
  data:
