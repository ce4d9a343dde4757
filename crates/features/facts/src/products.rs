//! Well-known tools and libraries: how people spell them, and the packages that bring them.

use crate::repository::Ecosystem::{self, Go, JavaScript, Other, Python, Rust};
use std::sync::LazyLock;

#[derive(Clone, Copy)]
pub struct Product {
    /// Parted by `|`. The first is for messages.
    names: &'static str,
    pub ecosystem: Ecosystem,
    /// Parted by spaces. Their version is the product's.
    packages: &'static str,
    /// Parts of the names of other packages that bring it along.
    carriers: &'static str,
    /// Products with the same job rule each other out.
    pub job: &'static str,
    pub presence: Presence,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Presence {
    /// A project that uses it declares it.
    Declared,
    /// It may be installed for the whole machine, so only a rival shows that it is not used.
    Optional,
    /// It may come from a CDN, or be called over HTTP, so only the source shows that it is not used.
    Named,
    /// The same, in any ecosystem.
    Service,
    Runtime,
}

const fn declared(ecosystem: Ecosystem, names: &'static str, packages: &'static str, job: &'static str) -> Product {
    Product { names, ecosystem, packages, carriers: "", job, presence: Presence::Declared }
}

const fn optional(ecosystem: Ecosystem, names: &'static str, packages: &'static str, job: &'static str) -> Product {
    Product { presence: Presence::Optional, ..declared(ecosystem, names, packages, job) }
}

const fn runtime(ecosystem: Ecosystem, names: &'static str, key: &'static str) -> Product {
    Product { presence: Presence::Runtime, ..declared(ecosystem, names, key, "") }
}

static PRODUCTS: &[Product] = &[
    runtime(JavaScript, "Node.js|Node|NodeJS", "node"),
    runtime(JavaScript, "pnpm", "pnpm"),
    runtime(JavaScript, "Yarn", "yarn"),
    runtime(JavaScript, "Bun", "bun"),
    runtime(Python, "Python", "python"),
    runtime(Go, "Go|Golang", "go"),
    runtime(Rust, "Rust", "rust"),
    runtime(Rust, "Edition", "edition"),
    runtime(Other, "Spring Boot|SpringBoot", "spring-boot"),
    runtime(Other, "Kotlin", "kotlin"),
    runtime(Other, "Laravel", "laravel"),
    declared(JavaScript, "Jest", "jest", "tests").carried_by("react-scripts umi"),
    declared(JavaScript, "Vitest", "vitest", "tests").carried_by("vite-plus"),
    declared(JavaScript, "Mocha", "mocha", "tests").carried_by("hardhat @vscode/test"),
    declared(JavaScript, "Cypress", "cypress", "browser tests"),
    optional(JavaScript, "Playwright", "@playwright/test playwright", "browser tests"),
    declared(JavaScript, "ESLint", "eslint", "linting").carried_by("react-scripts"),
    declared(JavaScript, "Biome", "@biomejs/biome", "linting").carried_by("ultracite"),
    optional(JavaScript, "Prettier", "prettier", "linting"),
    declared(JavaScript, "Vite", "vite", "bundling").carried_by("nuxt astro wxt"),
    declared(JavaScript, "Webpack", "webpack", "bundling")
        .carried_by("next react-scripts @angular @vue/cli docusaurus"),
    optional(JavaScript, "TypeScript", "typescript", ""),
    declared(JavaScript, "React|React.js", "react", ""),
    declared(JavaScript, "React Native", "react-native", ""),
    declared(JavaScript, "Vue|Vue.js", "vue", "").carried_by("nuxt vitepress"),
    declared(JavaScript, "Svelte", "svelte", ""),
    declared(JavaScript, "SvelteKit", "@sveltejs/kit", ""),
    declared(JavaScript, "Angular", "@angular/core", ""),
    declared(JavaScript, "Next.js|NextJS", "next", ""),
    declared(JavaScript, "Nuxt|Nuxt.js", "nuxt", ""),
    declared(JavaScript, "Astro", "astro", ""),
    declared(JavaScript, "Expo|Expo SDK", "expo", ""),
    declared(JavaScript, "Electron", "electron", ""),
    declared(JavaScript, "Express|Express.js", "express", "serving").carried_by("@nestjs"),
    declared(JavaScript, "Fastify", "fastify", "serving"),
    declared(JavaScript, "Hono", "hono", "serving"),
    declared(JavaScript, "NestJS|Nest.js", "@nestjs/core", ""),
    declared(JavaScript, "Tailwind CSS|Tailwind|TailwindCSS", "tailwindcss", "")
        .carried_by("tailwind nativewind @nuxt/ui"),
    declared(JavaScript, "styled-components", "styled-components", ""),
    declared(JavaScript, "Material UI|Material-UI|MUI", "@mui/material @material-ui/core", ""),
    declared(JavaScript, "Ant Design", "antd ant-design-vue", "").carried_by("ant-design"),
    declared(JavaScript, "Chakra UI", "@chakra-ui/react", ""),
    declared(JavaScript, "Element Plus", "element-plus", ""),
    declared(JavaScript, "Vuetify", "vuetify", ""),
    declared(JavaScript, "Framer Motion", "framer-motion motion", ""),
    declared(JavaScript, "Redux", "redux", "state"),
    declared(JavaScript, "Zustand", "zustand", "state"),
    declared(JavaScript, "Jotai", "jotai", "state"),
    declared(JavaScript, "MobX", "mobx", "state"),
    declared(JavaScript, "Pinia", "pinia", "state"),
    declared(JavaScript, "Vuex", "vuex", "state"),
    declared(
        JavaScript,
        "TanStack Query|React Query",
        "@tanstack/react-query @tanstack/vue-query react-query",
        "fetching",
    )
    .carried_by("-query query-core"),
    declared(JavaScript, "SWR", "swr", "fetching"),
    declared(JavaScript, "React Router", "react-router react-router-dom", ""),
    declared(JavaScript, "Vue Router", "vue-router", "").carried_by("nuxt"),
    declared(JavaScript, "React Hook Form", "react-hook-form", ""),
    declared(JavaScript, "Axios", "axios", ""),
    declared(JavaScript, "Zod", "zod", "").carried_by("astro"),
    declared(JavaScript, "Prisma|Prisma ORM", "prisma @prisma/client", "storage"),
    declared(JavaScript, "Drizzle|Drizzle ORM", "drizzle-orm", "storage"),
    declared(JavaScript, "TypeORM", "typeorm", "storage"),
    declared(JavaScript, "Sequelize", "sequelize", "storage"),
    declared(JavaScript, "Mongoose", "mongoose", "storage"),
    declared(JavaScript, "NextAuth|NextAuth.js", "next-auth", ""),
    declared(JavaScript, "tRPC", "@trpc/server @trpc/client", ""),
    declared(JavaScript, "Recharts", "recharts", "charts"),
    declared(JavaScript, "Chart.js", "chart.js", "charts"),
    declared(JavaScript, "Storybook", "storybook", ""),
    declared(JavaScript, "Turborepo", "turbo", ""),
    declared(JavaScript, "Husky", "husky", "hooks"),
    optional(JavaScript, "Lefthook", "lefthook", "hooks"),
    declared(Python, "Django", "django", "serving"),
    declared(Python, "Flask", "flask", "serving"),
    declared(Python, "FastAPI", "fastapi", "serving"),
    declared(Python, "Streamlit", "streamlit", ""),
    declared(Python, "SQLAlchemy", "sqlalchemy", "").carried_by("sqlmodel alembic"),
    declared(Python, "Alembic", "alembic", "").carried_by("flask-migrate"),
    declared(Python, "Celery", "celery", ""),
    declared(Python, "LangChain", "langchain", "").carried_by("langgraph"),
    optional(Python, "Pydantic", "pydantic", ""),
    optional(Python, "pytest", "pytest", ""),
    optional(Python, "Ruff", "ruff", "linting"),
    optional(Python, "Black", "black", "linting"),
    optional(Python, "Flake8", "flake8", "linting"),
    optional(Python, "isort", "isort", "linting"),
    optional(Python, "mypy", "mypy", "types"),
    optional(Python, "Pyright", "pyright basedpyright", "types"),
    declared(Rust, "Tokio", "tokio", "").carried_by("tauri actix"),
    declared(Rust, "Axum", "axum", "serving"),
    declared(Rust, "Actix Web|Actix|Actix-web", "actix-web", "serving"),
    declared(Rust, "Diesel", "diesel", "storage"),
    declared(Rust, "SQLx", "sqlx", "storage").carried_by("sea-orm"),
    declared(Rust, "Tauri", "tauri", ""),
    declared(Go, "Gin", "gin", "serving"),
    declared(Go, "GORM", "gorm", ""),
    declared(Go, "Cobra", "cobra", ""),
    declared(Go, "Viper", "viper", ""),
    declared(Go, "Testify", "testify", ""),
];

/// More libraries, parted by commas: names, then after `=` their packages where those differ from the first name.
const LIBRARIES: [(Ecosystem, &str); 4] = [
    (
        JavaScript,
        "React Testing Library|Testing Library=@testing-library/react @testing-library/vue @testing-library/dom \
        @testing-library/react-native @testing-library/svelte testing-library, Vue Test Utils=@vue/test-utils, Supertest, \
        MSW|Mock Service Worker, Puppeteer, Sinon, Chai, Enzyme, Jasmine, jsdom, happy-dom, Detox, Stryker, Stylelint, \
        commitlint, lint-staged, Oxlint, Knip, Lerna, Changesets=@changesets/cli changeset, semantic-release, nodemon, ts-node, \
        ts-jest, tsup, esbuild, Rollup, Babel=@babel/core babel, PostCSS, Autoprefixer, UnoCSS, Bootstrap, DaisyUI, \
        Mantine=@mantine/core, Radix UI=radix-ui, Headless UI=@headlessui/react @headlessui/vue, Heroicons, Lucide=lucide-react \
        lucide, React Icons=react-icons, Font Awesome|FontAwesome=fortawesome font-awesome, Naive UI=naive-ui, Vant, PrimeVue, NativeWind, \
        React Navigation=@react-navigation/native react-navigation, Expo Router=expo-router, Reanimated=react-native-reanimated, \
        TanStack Router=@tanstack/react-router, TanStack Table=@tanstack/react-table @tanstack/vue-table, Redux Toolkit=@reduxjs/toolkit, \
        Recoil, Valtio, XState, Immer, RxJS, VueUse=@vueuse/core, Formik, Yup, Joi, Valibot, class-validator, \
        Apollo Client=@apollo/client apollo, Apollo Server=@apollo/server apollo, urql, Socket.IO=socket.io socket.io-client socketio, \
        Koa, Elysia, Knex, Kysely, better-sqlite3, Dexie, ioredis, BullMQ, node-cron, Passport.js=passport, Better Auth=better-auth, \
        Clerk=@clerk/nextjs, Auth0, jsonwebtoken, bcrypt, Multer, Nodemailer, Winston, Pino, dotenv, Lodash, date-fns, \
        Day.js|dayjs=dayjs, Moment.js=moment, Luxon, jQuery, i18next, next-intl, vue-i18n|Vue I18n, next-themes, \
        react-markdown, Tiptap=@tiptap/core @tiptap/react, CodeMirror, Monaco Editor=monaco-editor monaco, D3.js=d3, ECharts, \
        Three.js=three, Leaflet, Mapbox, GSAP, PixiJS=pixi.js pixi, React Flow=reactflow @xyflow/react, dnd-kit, Swiper, \
        Commander.js=commander, Yargs, Inquirer, Cheerio, Handlebars, Alpine.js=alpinejs alpine, htmx, Preact, SolidJS=solid-js, \
        Gatsby, Docusaurus=@docusaurus/core, VitePress, TypeDoc, Contentlayer, Workbox=workbox-core, Capacitor=@capacitor/core, \
        electron-builder, electron-store, Vercel Analytics=@vercel/analytics _vercel/insights",
    ),
    (
        Python,
        "NumPy, pandas, Polars, SciPy, scikit-learn=scikit-learn sklearn, Matplotlib, seaborn, Plotly, PyTorch=torch, \
        TensorFlow, Keras, XGBoost, LightGBM, spaCy, NLTK, OpenCV=opencv-python cv2, Pillow=pillow pil, yfinance, \
        TA-Lib=ta-lib talib, ccxt, Backtrader, httpx, aiohttp, BeautifulSoup|Beautiful Soup=beautifulsoup4 bs4, Scrapy, \
        Selenium, lxml, Uvicorn, Gunicorn, Jinja2=jinja2 jinja, Django REST Framework=djangorestframework rest_framework, \
        SQLModel, Tortoise ORM=tortoise-orm tortoise, Peewee, asyncpg, psycopg2|psycopg=psycopg2 psycopg, aiosqlite, PyMongo, \
        Marshmallow, APScheduler, Typer, Loguru, structlog, PyYAML=pyyaml yaml, python-dotenv=python-dotenv dotenv, boto3, \
        openpyxl, PyMuPDF=pymupdf fitz, Gradio, PyQt, PySide, Pygame, LangGraph, LlamaIndex=llama-index llama_index, \
        LiteLLM, CrewAI, AutoGen, DSPy, ChromaDB=chromadb chroma, FAISS, Qdrant, Pinecone, Milvus, Pylint, Bandit, pytest-cov, pytest-asyncio, \
        pytest-mock, factory_boy=factory-boy, Sphinx, MkDocs, PyInstaller",
    ),
    (
        Rust,
        "Serde, Clap, thiserror, reqwest, Rayon, Ratatui, crossterm, rusqlite, SeaORM=sea-orm, egui, Bevy, wgpu, Leptos, \
        PyO3, wasm-bindgen, proptest, mockall",
    ),
    (
        Go,
        "Bubble Tea|Bubbletea=bubbletea, Lip Gloss|Lipgloss=lipgloss, Logrus, zerolog, Ginkgo, gomock, sqlc, pgx, tview",
    ),
];

/// Projects of any ecosystem use these, and a client's version is not theirs.
const SERVICES: &str = "Sentry, PostHog, Mixpanel, Stripe, Supabase, Firebase, SendGrid, Twilio, Algolia, Cloudinary, \
    Upstash, Redis, MongoDB=mongo, Elasticsearch, Kafka, RabbitMQ=amqp, GraphQL";

/// Names that are ordinary words too.
const WORDS: &str = "Go Node Bun Edition Express Black Expo Electron Gin Angular Bootstrap Rollup Recoil Clerk Stripe \
    Sentry Pillow Clap Bevy Chai Leaflet Bandit Capacitor Changesets Immer";

impl Product {
    const fn carried_by(self, carriers: &'static str) -> Self {
        Self { carriers, ..self }
    }

    pub fn all() -> impl Iterator<Item = &'static Self> {
        static NAMED: LazyLock<Vec<Product>> = LazyLock::new(|| {
            let library = |ecosystem, entry: &'static str| {
                let (names, packages) =
                    entry.split_once('=').unwrap_or((entry, entry.split('|').next().unwrap_or(entry)));
                Product { presence: Presence::Named, ..declared(ecosystem, names, packages, "") }
            };
            let services =
                SERVICES.split(", ").map(|it| Product { presence: Presence::Service, ..library(JavaScript, it) });
            let libraries = LIBRARIES.iter().flat_map(|(own, all)| all.split(", ").map(|it| library(*own, it)));
            libraries.chain(services).collect()
        });
        PRODUCTS.iter().chain(&*NAMED)
    }

    pub fn name(&self) -> &'static str {
        self.names.split('|').next().unwrap_or(self.names)
    }

    pub fn packages(&self) -> impl Iterator<Item = &'static str> {
        self.packages.split(' ')
    }

    /// Text in lower case that a manifest or a tool's settings hold when the product is used.
    pub fn traces(&self) -> impl Iterator<Item = String> {
        let carriers = self.carriers.split_whitespace();
        self.packages().chain(carriers).chain(self.names.split('|')).map(str::to_lowercase)
    }

    pub fn is_ordinary_word(written: &str) -> bool {
        WORDS.split_whitespace().any(|word| word.eq_ignore_ascii_case(written))
    }

    /// The product whose name `text` starts with, in any case, and that name's length. The longest wins.
    pub fn starting(text: &str) -> Option<(&'static Self, usize)> {
        type Spellings = [Vec<(&'static str, &'static Product)>; 256];
        /// By the first two letters, whatever their case.
        fn slot(first: u8, second: u8) -> usize {
            (usize::from(first & 31) * 27 + usize::from(second & 31)) % 256
        }
        static BY_START: LazyLock<Spellings> = LazyLock::new(|| {
            let mut all = [const { Vec::new() }; _];
            for (name, product) in Product::all().flat_map(|it| it.names.split('|').map(move |name| (name, it))) {
                all[slot(name.as_bytes()[0], name.as_bytes()[1])].push((name, product));
            }
            all
        });
        let bytes = text.as_bytes();
        let spellings = &BY_START[slot(*bytes.first()?, *bytes.get(1)?)];
        let is_written = |name: &str| {
            bytes.get(..name.len()).is_some_and(|start| start.eq_ignore_ascii_case(name.as_bytes()))
                && !bytes.get(name.len()).is_some_and(u8::is_ascii_alphabetic)
        };
        let written = spellings.iter().filter(|(name, _)| is_written(name));
        written.map(|(name, product)| (*product, name.len())).max_by_key(|(_, length)| *length)
    }
}
